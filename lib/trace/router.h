// Sends each row of an input to the trace that it names, and decides when a trace is over.
//
// Most inputs give one whole trace after another, and their verdicts should come as they go, in
// flat memory; but some alternate between traces. So a trace stays open for a while after another
// begins, and once any has been seen to resume, all stay open to the end. A file
// can be read twice, so there none is closed before a scout has seen that none resumes.
#ifndef ROY_TRACE_ROUTER_H
#define ROY_TRACE_ROUTER_H

#include "trace/feed.h"

enum { ROUTER_OPEN_TRACES = 64, ROUTER_REMEMBERED_TRACES = 100000 };

typedef struct {
  uint64_t hash; // of the name; 0 in a free slot
  Feed *feed;    // NULL once it is over
} Route;

// A damaged line. Unless the name that it seems to have is borne out, it may have ended the trace
// before it or begun the one after, and both fail.
typedef struct {
  char *fault; // NULL when there is none
  uint64_t line;
  Buffer name;
} Orphan;

// Set the fields up to `is_scout`, which it borrows, and leave the rest zero.
typedef struct Router Router;
struct Router {
  const Plan *plan;
  const TraceSink *sink;
  const char *name; // for rows that name no trace
  const char *file;
  bool may_wait;                             // the input is no regular file
  bool (*any_resumes)(const Router *router); // if set, reads the whole input to tell
  bool is_scout;                             // stops at the first trace that resumes

  uint64_t lines; // before the next chunk
  bool interleaved;
  Feed *oldest, *newest, *current;
  size_t open_count;
  Route *routes;
  size_t route_count, slot_count;
  Orphan orphan;
};

bool router_take(Router *router, Chunk *chunk, Error *error);

// Fails the traces that the rest of the input could have belonged to.
void router_fail(Router *router, uint64_t line, const char *message);

// Whether the rest of the input can change nothing.
bool router_is_done(const Router *router);

bool router_finish(Router *router, Error *error);
void router_free(Router *router);

#endif
