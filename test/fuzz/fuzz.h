// Shared by the libFuzzer targets.
#ifndef ROY_TEST_FUZZ_H
#define ROY_TEST_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The path of a file that holds the bytes, until the next call.
static inline const char *fuzz_file(const uint8_t *data, size_t size) {
  static int file = -1;
  static char path[32];
  if (file < 0) {
    file = memfd_create("input", 0);
    snprintf(path, sizeof path, "/dev/fd/%d", file);
  }
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != (ssize_t)size)
    abort();
  return path;
}

#endif
