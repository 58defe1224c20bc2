// SIGINT, SIGTERM, SIGHUP and SIGQUIT as an event, so that a command can end its children and
// finish its output first. Children have process groups of their own and get none of these.
#ifndef ROY_PROC_INTERRUPT_H
#define ROY_PROC_INTERRUPT_H

#include "core/error.h"

// Call once, before starting any child. Under nohup, SIGHUP stays ignored.
bool interrupt_catch(Error *error);

// The signal that came, or 0. Cheap enough for an inner loop.
int interrupt_signal(void);

// Readable for good once a signal has come; -1 before interrupt_catch.
int interrupt_descriptor(void);

// If a signal came, dies of it, as the shell expects. Call it last, after flushing output.
void interrupt_resend(void);

#endif
