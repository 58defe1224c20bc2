// Claims, and the two readers of jq programs.
#include "../fuzz.h"
#include "roy-stats/jq/needs.h"
#include "roy-stats/jq/shortcut.h"
#include "roy-stats/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *const text = span_copy((Span){(const char *)data, size});
  Claim claim;
  Error error;
  if (claim_parse(text, &claim, &error) && !(claim.threshold >= 0 && claim.threshold <= 1))
    abort();
  const Needs needs = needs_of(text);
  Shortcut shortcut = shortcut_of(text);
  const Json record = {.type = JSON_OBJECT, .size = 1};
  Json value;
  shortcut_run(&shortcut, &(Parsed){&record}, &value);
  shortcut_free(&shortcut);
  free(needs.nodes.items);
  free(text);
  return 0;
}
