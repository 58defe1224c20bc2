// Keeps the likeliest way found to each time and distance, and explores onward from the promising
// ones: Go-Explore (Ecoffet et al., 2021). It only ever extends a prefix, so it works however the
// simulator uses its seeds.
#ifndef ROY_AST_ARCHIVE_H
#define ROY_AST_ARCHIVE_H

#include "terrain.h"

typedef struct Archive Archive;

// Borrows the terrain.
Archive *archive_new(const Terrain *terrain);
void archive_free(Archive *archive);

// Call before each batch.
void archive_prepare(Archive *archive);

// A promising prefix, valid until the archive changes; it may be empty.
const Seeds *archive_choose(Archive *archive, Random *random);

void archive_propose(Archive *archive, Random *random, Episode *episode);

// The first `known` steps are those of a prefix that it proposed.
void archive_absorb(Archive *archive, const Episode *episode, size_t known);

#endif
