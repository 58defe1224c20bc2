// Networks of the examples' models. Inputs that could name any other file are passed over.
#include "model.h"
#include "model/network/family.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && !memchr(data, '/', size) && !memchr(data, '\\', size))
    fuzz_model(network_family.readers, "examples/pumps/fuzz.json", data, size, fuzz_simulate);
  return 0;
}
