#include "trace/gaps.h"

#include <math.h>

static bool is_gap(const FieldValues *values, size_t row) {
  return values->texts ? !values->texts[row].text : isnan(values->numbers[row]);
}

// Says whether the row had every value.
static bool remember(Gaps *gaps, const Chunk *chunk, size_t row) {
  bool whole = true;
  for (size_t i = 0; i < gaps->field_count; i++) {
    const FieldValues *const values = &chunk->values[i];
    if (is_gap(values, row)) {
      whole = false;
      continue;
    }
    Held *const held = &gaps->fields[i];
    held->seen = true;
    held->number = values->numbers ? values->numbers[row] : 0;
    held->text = values->texts ? values->texts[row] : (Span){0};
  }
  if (chunk->times[row] == TIME_UNKNOWN)
    return whole && (!chunk->plan->query->needs_time || chunk->plan->counts_rows);
  gaps->has_time = true;
  gaps->time = chunk->times[row];
  return whole;
}

// False when there is nothing to hold yet. No time is ever taken to be zero.
static bool fill(const Gaps *gaps, Chunk *chunk, size_t row, Missing missing) {
  for (size_t i = 0; i < gaps->field_count; i++) {
    const FieldValues *const values = &chunk->values[i];
    const Held *const held = &gaps->fields[i];
    if (!is_gap(values, row))
      continue;
    if (missing == MISSING_HOLD && !held->seen)
      return false;
    if (values->numbers)
      values->numbers[row] = missing == MISSING_HOLD ? held->number : 0;
    if (values->texts)
      values->texts[row] = missing == MISSING_HOLD ? held->text : span_of("");
  }
  if (!chunk->plan->query->needs_time || chunk->plan->counts_rows)
    return true;
  chunk->times[row] = gaps->time;
  return gaps->has_time;
}

static void move_row(Chunk *chunk, size_t from, size_t to) {
  for (size_t i = 0; i < chunk->plan->fields.count; i++) {
    const FieldValues *const values = &chunk->values[i];
    if (values->numbers)
      values->numbers[to] = values->numbers[from];
    if (values->texts)
      values->texts[to] = values->texts[from];
  }
  chunk->times[to] = chunk->times[from];
  chunk->lines[to] = chunk->lines[from];
}

void gaps_close(Gaps *gaps, Chunk *chunk, Segment *segment) {
  const Missing missing = chunk->plan->query->settings->missing;
  if (!gaps->fields) {
    gaps->field_count = chunk->plan->fields.count;
    gaps->fields = allocate(gaps->field_count + 1, sizeof *gaps->fields);
  }
  const size_t end = segment->first + segment->count;
  if (!segment->has_gaps) {
    if (segment->count)
      remember(gaps, chunk, end - 1);
    return;
  }
  segment->count = 0;
  for (size_t row = segment->first; row < end; row++)
    if (remember(gaps, chunk, row) || (missing != MISSING_SKIP && fill(gaps, chunk, row, missing)))
      move_row(chunk, row, segment->first + segment->count++);
}

void gaps_keep(Gaps *gaps) {
  for (size_t i = 0; i < gaps->field_count; i++) {
    Held *const held = &gaps->fields[i];
    if (!held->text.text || held->text.text == held->copy.text)
      continue;
    held->copy.length = 0;
    buffer_add(&held->copy, held->text);
    held->text = buffer_span(&held->copy);
  }
}

const Field *gaps_never_seen(const Gaps *gaps, const Plan *plan) {
  for (size_t i = 0; i < gaps->field_count; i++)
    if (!gaps->fields[i].seen)
      return &plan->fields.items[i];
  const bool lacks_time = plan->query->needs_time && !plan->counts_rows && !gaps->has_time;
  return gaps->fields && lacks_time ? &plan->time : NULL;
}

void gaps_free(Gaps *gaps) {
  for (size_t i = 0; i < gaps->field_count; i++)
    buffer_free(&gaps->fields[i].copy);
  free(gaps->fields);
}
