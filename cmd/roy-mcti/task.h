// A task file: a graph whose edges are named transitions. A Task owns everything in it.
#ifndef ROY_MCTI_TASK_H
#define ROY_MCTI_TASK_H

#include "core/document.h"
#include "core/memory.h"
#include "core/names.h"

enum { MAX_TASK_NODES = 1000000 };

typedef struct {
  uint32_t from, to, transition;
  const Json *source; // where the file names the transition
} Edge;

// Copies of the edges, sorted by some key: those with a key run from starts[key] to starts[key +
// 1].
typedef struct {
  Edge *edges;
  const Edge **starts;
} EdgeIndex;

// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is being declared
#define EACH_EDGE(edge, index, key)                                                                \
  for (const Edge *edge = (index).starts[key]; edge < (index).starts[(key) + 1]; edge++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
  Document document;
  Names nodes, transitions;
  uint32_t start;
  ARRAY(Edge) edges;
  EdgeIndex leaving, entering, naming;
  Names displayed;
  ARRAY(const Json *) displays; // by number in `displayed`
} Task;

// Fills a zeroed task. Call task_free whether or not it succeeds.
bool task_read(Task *task, const char *path, Error *error);
void task_free(Task *task);

#endif
