// Processes that leave their job's process group, as daemons do. This process adopts them when
// their parents die, and knows whose each is by a mark that it inherited in its environment.
#ifndef ROY_PROC_STRAYS_H
#define ROY_PROC_STRAYS_H

#include <stdint.h>

typedef struct {
  uint64_t serial;
  char text[48]; // NAME=VALUE
} Mark;

// A mark for a new child. The first call makes this process adopt orphans.
Mark strays_new_mark(void);

// Call once the child is gone. Kills the strays that no running child can own.
void strays_end(const Mark *mark);

#endif
