// Address space that is reserved at once and takes memory only where it is touched, so that an
// array can grow without moving. It reads as zeros. Starts as {0}.
#ifndef ROY_MODEL_EXPLORE_REGION_H
#define ROY_MODEL_EXPLORE_REGION_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  void *bytes;
  size_t size;
} Region;

bool region_reserve(Region *region, size_t size);

// Gives the memory back. The region stays readable, as zeros.
void region_discard(Region *region);

// The same for the bytes before `end`, in whole large pages. *done is how far that has come.
void region_discard_front(Region *region, size_t end, size_t *done);

void region_free(Region *region);

#endif
