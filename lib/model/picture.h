// Node and edge records, for roy-dot. Fields that are NULL are left out.
#ifndef ROY_MODEL_PICTURE_H
#define ROY_MODEL_PICTURE_H

#include "core/buffer.h"

typedef struct {
  Span id, label;
  const char *shape, *mark, *cluster;
  bool start;
} PictureNode;

typedef struct {
  Span from, to, label;
  const char *head;
} PictureEdge;

void picture_node(Buffer *out, PictureNode node);
void picture_edge(Buffer *out, PictureEdge edge);

#endif
