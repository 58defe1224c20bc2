// However it is written, an HTML label's brackets balance, and first do so at its end.
#include "graph/label.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer label = {0};
  label_add_html(&label, (Span){(const char *)data, size}, span_of(size % 2 ? "note" : ""));
  int depth = 0;
  for (size_t i = 0; label.text[0] == '<' && i < label.length; i++) {
    depth += (label.text[i] == '<') - (label.text[i] == '>');
    if ((depth == 0) != (i + 1 == label.length))
      abort();
  }
  buffer_free(&label);
  return 0;
}
