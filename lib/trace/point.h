// A position. The y axis is height, so a floor plan lies in the x-z plane.
#ifndef ROY_TRACE_POINT_H
#define ROY_TRACE_POINT_H

#include <math.h>
#include <stdbool.h>

enum { AXIS_X, AXIS_Y, AXIS_Z, AXES };

typedef struct {
  double at[AXES];
} Point;

// It includes its low faces and excludes its high ones.
typedef struct {
  Point low, high;
} Box;

#define BOX_EMPTY ((Box){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static inline bool box_contains(const Box *box, Point point) {
  bool inside = true;
  for (int axis = 0; axis < AXES; axis++)
    inside &= (box->low.at[axis] <= point.at[axis]) & (point.at[axis] < box->high.at[axis]);
  return inside;
}

#endif
