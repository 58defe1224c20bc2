// PRISM's properties files: queries, which may have names, with constants, formulas and labels of
// their own.
#ifndef ROY_MODEL_PRISM_PROPERTIES_H
#define ROY_MODEL_PRISM_PROPERTIES_H

#include "model/model.h"

// A model's `read_queries`. What the file defines is written out in the queries' trees.
RoyStatus prism_read_properties(Model *model, const ModelFile *file, Arena *arena, Queries *queries,
                                Error *error);

#endif
