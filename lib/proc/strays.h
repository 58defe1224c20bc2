// Processes that leave their job's process group, as daemons do. This process adopts them when
// their parents die, and knows each by a mark that it inherited in its environment.
#ifndef ROY_PROC_STRAYS_H
#define ROY_PROC_STRAYS_H

typedef struct {
  char text[48]; // NAME=VALUE
} Mark;

// A mark for a new child. The first call makes this process adopt orphans.
Mark strays_new_mark(void);

// Kills the adopted processes that carry the mark, and their descendants.
void strays_end(const Mark *mark);

#endif
