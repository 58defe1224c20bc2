// Keeps the values of an experiment's "env" out of the text that is captured from its executor.
#ifndef ROY_EXEC_SECRETS_H
#define ROY_EXEC_SECRETS_H

#include "core/buffer.h"
#include "proc/program.h"

// Writes the last TAIL_BYTES of the text as a JSON string, with ${NAME} for each variable's value.
void put_captured(Buffer *out, const char *key, const Buffer *text, const Words *variables);

#endif
