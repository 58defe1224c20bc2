// The whole solving graph: the families of lib/model, and the solutions of this command.
#ifndef ROY_CHECK_CATALOGUE_H
#define ROY_CHECK_CATALOGUE_H

#include "model/solving.h"

// Each gives NULL past the last.
const Semantics *catalogue_semantics(size_t index);
const Translation *catalogue_translation(size_t index);
const Solution *catalogue_solution(size_t index);

// The features that a translation's target has, given its source's.
unsigned translation_features(const Translation *translation, unsigned source);

// By name and features alone.
bool attachment_fits(const Attachment *attachment, const char *semantics, unsigned features);

// Node and edge records.
void catalogue_draw(Buffer *out);

#endif
