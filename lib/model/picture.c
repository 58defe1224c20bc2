#include "model/picture.h"

#include "core/json_write.h"

static void put_optional(Buffer *out, const char *key, const char *text) {
  if (text)
    put_text(out, key, text);
}

void picture_node(Buffer *out, PictureNode node) {
  buffer_add_text(out, "{\"kind\":\"node\"");
  put_string(out, "id", node.id);
  put_string(out, "label", node.label);
  put_optional(out, "shape", node.shape);
  put_optional(out, "mark", node.mark);
  put_optional(out, "cluster", node.cluster);
  if (node.start)
    put_boolean(out, "start", true);
  buffer_add_text(out, "}\n");
}

void picture_edge(Buffer *out, PictureEdge edge) {
  buffer_add_text(out, "{\"kind\":\"edge\"");
  put_string(out, "from", edge.from);
  put_string(out, "to", edge.to);
  put_string(out, "label", edge.label);
  put_optional(out, "head", edge.head);
  buffer_add_text(out, "}\n");
}
