// Reading queries. Their texts and trees belong to the arena.
#ifndef ROY_CHECK_QUERIES_H
#define ROY_CHECK_QUERIES_H

#include "model/model.h"

// `query`, or `name: query`.
bool queries_add_text(Queries *queries, const char *text, Arena *arena, Error *error);

// One of those a line, unless the model has a language of its own for such files.
bool queries_add_file(Queries *queries, Model *model, const ModelFile *file, Arena *arena,
                      Error *error);

void queries_free(Queries *queries);

#endif
