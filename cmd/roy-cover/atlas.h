// Finds the areas near a point without trying them all: a tree of bounding boxes.
#ifndef ROY_COVER_ATLAS_H
#define ROY_COVER_ATLAS_H

#include "trace/coverage.h"

// In depth-first order. A node of size 1 is an area.
typedef struct {
  Box bounds;
  size_t size;  // of its subtree
  size_t place; // an area's, among the coverages
} AtlasNode;

// Release with free(atlas.items).
typedef ARRAY(AtlasNode) Atlas;

Atlas atlas_of(const Coverage *coverages, size_t count);

// `coverages` has the same areas in the same order.
void atlas_visit(const Atlas *atlas, Coverage *coverages, Point point);

#endif
