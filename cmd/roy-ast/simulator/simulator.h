// A simulator as the rest of roy-ast sees it: it runs many episodes at once, on all cores.
#ifndef ROY_AST_SIMULATOR_H
#define ROY_AST_SIMULATOR_H

#include "../episode.h"
#include "core/error.h"

enum {
  MAX_REQUEST_EPISODES = 1024, // a request for states has one, and is alone
  MAX_REQUEST_SEEDS = 1 << 21,
  MAX_OPEN_REQUESTS = 4 // so that it has more to do while roy-ast deals with the oldest
};

typedef struct {
  Episode *const *episodes;
  size_t count;
  Side side;  // which of each episode's runs to fill in
  bool trace; // ask for states
} Request;

typedef enum { SIMULATION_FAILED, SIMULATION_STOPPED, SIMULATION_DONE } SimulationStatus;

typedef struct Simulator Simulator;

struct Simulator {
  // Starts to run each episode on all of its seeds. It borrows the request until that is finished.
  void (*start)(Simulator *simulator, const Request *request);

  // Waits for the oldest request, and marks each run as answered. A signal or the deadline stops it
  // early. A failure sets *culprit to the episode at fault, if there is one. After either, no
  // request may start, and those still open finish at once with what they have.
  SimulationStatus (*finish)(Simulator *simulator, const Request *request, Episode **culprit,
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
