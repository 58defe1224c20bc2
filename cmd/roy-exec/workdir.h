// The fresh folder that --workdir gives each job.
#ifndef ROY_EXEC_WORKDIR_H
#define ROY_EXEC_WORKDIR_H

#include "core/buffer.h"
#include "core/error.h"

// Replaces the text with `path` as seen from the folder `base`.
void path_join(Buffer *text, const char *base, Span path);

// Creates the folder and its parents, and returns its absolute path, which the caller frees.
char *workdir_open(const char *path, Error *error);

// Makes a folder under `root` that did not exist, named for the label, and gives its path.
bool workdir_make(const char *root, Span label, Buffer *path, Error *error);

// Removes a job's folder, without following links. False if some of it is left.
bool workdir_remove(const char *path);

#endif
