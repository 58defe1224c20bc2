// Boils result lines down to what the statistics need. This is the work that runs on all threads.
#ifndef ROY_STATS_OBSERVE_H
#define ROY_STATS_OBSERVE_H

#include "difference.h"
#include "jq/expression.h"
#include "settings.h"

// A piece of a batch's text.
typedef struct {
  size_t start, length;
} Piece;

typedef struct {
  Piece name;
  Piece problem; // why a jq expression gave no outcome
  Outcome outcome;
  bool vacuous, truncated;
} SeenPred;

typedef struct {
  double value; // NaN when there is none
  Piece problem;
} SeenNumber;

typedef struct {
  Piece name;
  double number; // NaN for a level
  Piece level;   // as JSON
} SeenInput;

typedef struct {
  Span line;
  uint64_t line_number; // within the block, from 1
  Piece campaign;       // equal for results of one experiment, version, spec and campaign
  Piece group;          // the --by values, as JSON
  Piece error_kind;
  uint64_t id, planned;
  bool has_id, has_planned, errored;
  bool endless;  // its "of" is null, which is not the same as having none
  bool unplaced; // it errored, and its group would depend on its output
  size_t first_pred, pred_count, first_input, input_count, first_number;
} Observation;

// What one block holds, up to its first faulty line.
typedef struct {
  ARRAY(Observation) results;
  ARRAY(SeenPred) preds;
  ARRAY(SeenNumber) numbers; // one for each --mean of each completed result
  ARRAY(SeenInput) inputs;
  Buffer text;
  uint64_t lines, other_records;
  bool failed; // on the last of those lines
  Error error;
} Batch;

static inline Span batch_text(const Batch *batch, Piece piece) {
  return (Span){batch->text.text + piece.start, piece.length};
}

typedef ARRAY(Expression *) Expressions;

// One for each thread. It owns everything but the settings.
typedef struct {
  const Settings *settings;
  JsonParser *parser;
  Shapes shapes;
  Expressions definitions, by, measures;
  Buffer spare;
  Batch batch;
} Observer;

// Call observer_free whether or not this succeeds.
bool observer_start(Observer *observer, const Settings *settings, Error *error);
void observer_free(Observer *observer);

// Replaces the batch, which borrows the block's lines.
void observe_block(Observer *observer, Span block);

#endif
