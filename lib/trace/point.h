// A position. The y axis is height, so a floor plan lies in the x-z plane.
#ifndef ROY_TRACE_POINT_H
#define ROY_TRACE_POINT_H

enum { AXIS_X, AXIS_Y, AXIS_Z, AXES };

typedef struct {
  double at[AXES];
} Point;

#endif
