// All of a job line but its "input". A campaign's jobs share it to the byte, so it is read once.
#ifndef ROY_EXEC_FRAME_H
#define ROY_EXEC_FRAME_H

#include "roy-exec/recipes.h"
#include "trace/json_shape.h"

// Starts as {0}. It owns its buffers, and counts as a user of its recipe.
typedef struct {
  Buffer before, after;        // the job line, on each side of the input
  Buffer head_start, head_end; // the same for the head of the result
  Buffer experiment;
  JsonShape shape; // of the inputs, which mostly differ only in their values
  bool has_shape;
  Buffer rewritten;
  SharedRecipe *shared; // NULL for an unknown experiment
  uint64_t campaign, dismissal_key;
  uint32_t stored_experiment; // its number in --resume's index
} Frame;

// `line` is the parsed `text`.
void frame_set(Frame *frame, Span text, const Json *line, const RecordParts *parts,
               const Choice *choice);

// Its text is borrowed from the line or the frame.
typedef struct {
  Span text;
  uint64_t id; // or TASK_NO_ID
} JobInput;

JobInput frame_take_input(Frame *frame, const Json *input);

// Takes the line's input if the rest of it is this frame.
bool frame_match(Frame *frame, Span text, JsonParser *parser, JobInput *input);

void frame_free(Frame *frame);

#endif
