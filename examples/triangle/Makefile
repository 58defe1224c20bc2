CFLAGS ?= -O2

triangle: triangle.c
	$(CC) $(CFLAGS) triangle.c -o $@

.PHONY: clean
clean:
	rm -f triangle
