// What a child and its descendants are doing, as far as /proc shows. Looking disturbs nothing.
#ifndef ROY_PROC_ACTIVITY_H
#define ROY_PROC_ACTIVITY_H

#include "proc/child.h"

typedef struct {
  bool is_listening; // some thread waits for the child's input
  bool is_opaque;    // some thread cannot be seen, or waits for who knows what
  bool is_active;    // some thread is running, or will wake by itself
  uint64_t progress; // changes whenever any thread runs
} Activity;

Activity activity_of(const Child *child);

// Only more input can wake it. The threads are seen one by one, so this is sure only once it has
// held twice with the same `progress`.
static inline bool activity_is_stuck(Activity activity) {
  return activity.is_listening && !activity.is_opaque && !activity.is_active;
}

#endif
