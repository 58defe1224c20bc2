// Sorting many numbers, in linear time.
#ifndef ROY_STATS_SORT_H
#define ROY_STATS_SORT_H

#include <stddef.h>

// Ascending. None may be NaN.
void sort_numbers(double *numbers, size_t count);

#endif
