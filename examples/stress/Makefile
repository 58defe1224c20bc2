# Builds each simulator twice: NAME.so for roy-ast --lib, and NAME for the line protocol.
CFLAGS ?= -O2 -Wall
INCLUDES = $(if $(wildcard ../../include/roy),-I../../include,$(shell pkg-config --cflags roy 2>/dev/null))
SIMULATORS = walk1d car

.PHONY: all clean
all: $(SIMULATORS) $(SIMULATORS:%=%.so)

%.so: %.c noise.h
	$(CC) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -shared -fPIC $< -lm -o $@

$(SIMULATORS): %: %.c serve.c noise.h
	$(CC) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $< serve.c -lm -o $@

clean:
	rm -f $(SIMULATORS) $(SIMULATORS:%=%.so)
