// Cuts space into tiles that each hold a few dozen of a file's boxes; see solid.h.
#ifndef ROY_TRACE_TILING_H
#define ROY_TRACE_TILING_H

#include "core/json.h"
#include "trace/grid.h"
#include "trace/solid.h"

// Takes every list of three numbers in the JSON for a corner, and cuts at faces of the grid. Any
// tiling gives the same answers.
Tiling tiling_for(const Json *root, const Grid *grid);
void tiling_free(Tiling *tiling);

#endif
