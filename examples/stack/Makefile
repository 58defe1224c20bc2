CFLAGS ?= -O2 -Wall
INCLUDES = $(if $(wildcard ../../include/roy),-I../../include,$(shell pkg-config --cflags roy 2>/dev/null))

stack.so: stack.c
	$(CC) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -shared -fPIC stack.c -o $@

.PHONY: clean
clean:
	rm -f stack.so
