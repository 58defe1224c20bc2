// Walk1D: x starts at 1 and takes up to 25 standard normal steps. It fails when |x| reaches the
// threshold, which is 10 unless an argument gives another.
#include "noise.h"

#include <roy/simulator.h>
#include <stdio.h>
#include <stdlib.h>

static double threshold = 10;
static double x;
static int steps;

bool roy_configure(int argc, char **argv) {
  char *end = "";
  if (argc > 1)
    threshold = strtod(argv[1], &end);
  return argc <= 2 && !*end && threshold > 0;
}

void roy_initialize(void) {
  x = 1;
  steps = 0;
}

RoyStep roy_update(uint32_t seed) {
  uint64_t noise = seed;
  const double z = noise_normal(&noise);
  x += z;
  steps++;
  const double margin = threshold - fabs(x);
  return (RoyStep){
      .logprob = normal_log_density(z), .event = margin <= 0, .dist = margin > 0 ? margin : 0};
}

bool roy_is_terminal(void) { return steps == 25; }

const char *roy_state(void) {
  static char json[64];
  snprintf(json, sizeof json, "{\"x\":%.17g}", x);
  return json;
}
