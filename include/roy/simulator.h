// A simulator for `roy-ast --lib`: define the first three functions and build a shared object.
//
//   cc -O2 -shared -fPIC -o walk1d.so walk1d.c -lm
//
// Every worker is a process of its own, so the state may live in global variables.
// See roy-simulator(7).
#ifndef ROY_SIMULATOR_H
#define ROY_SIMULATOR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  double logprob; // the natural logarithm of this step's probability, or of its density
  bool event;     // the failure has happened
  double dist;    // how far off the failure is, or ROY_NO_DIST
} RoyStep;

#define ROY_NO_DIST NAN

#pragma GCC visibility push(default)

// Returns to the initial state, which is the same every time.
void roy_initialize(void);

// Takes one step, whose randomness all comes from the seed. Seeds are below 2^31.
RoyStep roy_update(uint32_t seed);

// Whether the run is over. It is also over after a step with the event.
bool roy_is_terminal(void);

// Optional. Called once, first, with the library's path and the words after "--". False refuses
// them.
bool roy_configure(int argc, char **argv);

// Optional. The present state as a JSON object, for --replay. The text is copied at once.
const char *roy_state(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
