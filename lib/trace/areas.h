// The named areas of an areas file. Once read they never change, so threads may share them.
#ifndef ROY_TRACE_AREAS_H
#define ROY_TRACE_AREAS_H

#include "core/document.h"
#include "trace/grid.h"

enum { AREAS_MAX_DEPTH = 1000, AREAS_MAX_SLABS = 10000000, AREAS_MAX_STEPS = 200000000 };

typedef struct Area Area;
typedef struct Areas Areas;

// Reads the file of -a, with --voxel-size and --origin. Without -a the set is empty.
Areas *areas_read(const TraceSettings *settings, Error *error);
Areas *areas_from_document(const Document *document, const Grid *grid, Error *error);
void areas_free(Areas *areas);

// In the file's order. The set owns its areas.
size_t areas_count(const Areas *areas);
const Area *areas_at(const Areas *areas, size_t index);

// The message suggests a name, or asks for -a.
const Area *areas_find(const Areas *areas, Span name, Error *error);

Span area_name(const Area *area);
const Grid *area_grid(const Area *area);
bool area_contains(const Area *area, Point point);

// A box that holds the area.
Box area_bounds(const Area *area);

// The voxels that any part of the area touches; 0 for an empty area.
uint64_t area_voxels(const Area *area);

#endif
