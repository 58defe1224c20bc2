// A simulator as the rest of roy-ast sees it: it runs many episodes at once, on all cores.
#ifndef ROY_AST_SIMULATOR_H
#define ROY_AST_SIMULATOR_H

#include "../episode.h"
#include "core/error.h"

// The most episodes, and seeds, in one request. A request for states has one episode.
enum { MAX_BATCH = 65536, MAX_REQUEST_SEEDS = 1 << 21 };

// Work for roy-ast's own thread while the simulator is busy.
typedef struct {
  void (*work)(void *context);
  void *context;
} Errand;

// Does the work, if it has not been done.
static inline void errand_run(Errand *errand) {
  const Errand due = *errand;
  errand->work = NULL;
  if (due.work)
    due.work(due.context);
}

typedef struct {
  Episode *const *episodes;
  size_t count;
  Side side;  // which of each episode's runs to fill in
  bool trace; // ask for states
  Errand *meanwhile;
} Request;

typedef enum { SIMULATION_FAILED, SIMULATION_STOPPED, SIMULATION_DONE } SimulationStatus;

typedef struct Simulator Simulator;

struct Simulator {
  // Runs each episode on all of its seeds, and marks the run as answered. A signal or the deadline
  // stops it early. A failure sets *culprit to the episode at fault, if there is one. After
  // either, the simulator can only be closed.
  SimulationStatus (*run)(Simulator *simulator, const Request *request, Episode **culprit,
                          Error *error);

  // Ends its processes and frees it.
  void (*close)(Simulator *simulator);
};

typedef struct {
  size_t workers;
  double timeout;  // seconds for one episode
  double deadline; // on clock_seconds
} SimulatorLimits;

// Both take NULL-terminated words.

// A program that speaks the line protocol.
Simulator *protocol_open(const char *const *words, SimulatorLimits limits, Error *error);

// The shared object words[0], with the functions of roy/simulator.h. It borrows the words. It
// forks, so open it before any thread starts.
Simulator *library_open(const char *const *words, SimulatorLimits limits, Error *error);

#endif
