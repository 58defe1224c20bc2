#include "trace/chunk.h"

#include "trace/calendar.h"

#include <math.h>

enum { STORE_PAGE_BYTES = 32 << 10, FIRST_CAPACITY = 64, MOST_SHOWN_BYTES = 60 };

static bool has_texts(ColumnKind kind) { return kind >= COLUMN_TEXT; }

void chunk_clear(Chunk *chunk) {
  for (size_t i = 0; i < chunk->segments.count; i++)
    free(chunk->segments.items[i].fault);
  for (size_t i = 0; i < chunk->store.count; i++)
    buffer_free(&chunk->store.items[i]);
  chunk->count = chunk->segments.count = chunk->store.count = chunk->line_count = 0;
}

void chunk_free(Chunk *chunk) {
  chunk_clear(chunk);
  for (size_t i = 0; chunk->values && i < chunk->plan->fields.count; i++) {
    free(chunk->values[i].numbers);
    free(chunk->values[i].texts);
  }
  free(chunk->values);
  free(chunk->times);
  free(chunk->lines);
  free(chunk->segments.items);
  free(chunk->store.items);
}

Span chunk_keep(Chunk *chunk, Span text) {
  Buffer *page = chunk->store.count ? &chunk->store.items[chunk->store.count - 1] : NULL;
  if (!page || page->length + text.length + BUFFER_PADDING > page->capacity) {
    PUSH(chunk->store, (Buffer){0});
    page = &chunk->store.items[chunk->store.count - 1];
    buffer_grow(page, text.length + STORE_PAGE_BYTES);
  }
  buffer_add(page, text);
  return (Span){page->text + page->length - text.length, text.length};
}

static void add_capacity(Chunk *chunk) {
  const Plan *const plan = chunk->plan;
  const size_t capacity = chunk->capacity ? 2 * chunk->capacity : FIRST_CAPACITY;
  if (!chunk->values)
    chunk->values = allocate(plan->fields.count + 1, sizeof *chunk->values);
  for (size_t i = 0; i < plan->fields.count; i++) {
    FieldValues *const values = &chunk->values[i];
    if (plan->fields.items[i].kind != COLUMN_TEXT)
      values->numbers = reallocate(values->numbers, capacity, sizeof *values->numbers);
    if (has_texts(plan->fields.items[i].kind))
      values->texts = reallocate(values->texts, capacity, sizeof *values->texts);
  }
  chunk->times = reallocate(chunk->times, capacity, sizeof *chunk->times);
  chunk->lines = reallocate(chunk->lines, capacity, sizeof *chunk->lines);
  chunk->capacity = capacity;
}

static Segment *start_segment(Chunk *chunk, Span name, uint64_t line) {
  PUSH(chunk->segments, (Segment){.name = name, .first = chunk->count, .line = line});
  return &chunk->segments.items[chunk->segments.count - 1];
}

static inline Segment *segment_for(Chunk *chunk, Span name, uint64_t line) {
  name = name.text ? name : span_of("");
  if (chunk->segments.count) {
    Segment *const last = &chunk->segments.items[chunk->segments.count - 1];
    if (!last->is_orphan && span_equal(last->name, name))
      return last;
  }
  return start_segment(chunk, name, line);
}

static void set_fault(Segment *segment, uint64_t line, const Error *fault) {
  if (segment->fault)
    return;
  segment->fault = span_copy(span_of(fault->message));
  segment->line = line;
}

void chunk_add_fault(Chunk *chunk, Span name, bool name_is_sure, uint64_t line,
                     const Error *fault) {
  name = name.text ? name : span_of("");
  if ((name.length && name_is_sure) || chunk->plan->split.source == NO_SOURCE) {
    set_fault(segment_for(chunk, name, line), line, fault);
    return;
  }
  Segment *const last =
      chunk->segments.count ? &chunk->segments.items[chunk->segments.count - 1] : NULL;
  if (last && last->is_orphan && span_equal(last->name, name))
    return;
  Segment *const segment = start_segment(chunk, name, line);
  segment->is_orphan = true;
  set_fault(segment, line, fault);
}

static void explain_cell(const Plan *plan, const Field *field, Span cell, CellReading reading,
                         Error *error) {
  const Span shown = {cell.text, cell.length < MOST_SHOWN_BYTES ? cell.length : MOST_SHOWN_BYTES};
  if (!cell.text && cell.length) {
    plan_explain_absence(plan, field, error);
    return;
  }
  error_set(error, "column \"%.*s\"", SPAN_ARGS(field->name));
  if (reading == CELL_AMBIGUOUS) {
    error_append(error, ": \"%.*s\" can be read two ways; give --decimal point or --decimal comma",
                 SPAN_ARGS(shown));
    return;
  }
  if (cell.length)
    error_append(error, ": \"%.*s\" is not %s", SPAN_ARGS(shown),
                 field == &plan->time            ? "a time"
                 : field->kind == COLUMN_BOOLEAN ? "true or false"
                                                 : "a number");
  else
    error_append(error, " is empty");
  error_append(error, "; --missing hold or --missing skip allows that");
}

// Makes a bad cell a gap or a fault, and says whether the row goes on.
static __attribute__((noinline)) bool tolerate(const Plan *plan, Segment *segment,
                                               const Field *field, Span cell, CellReading reading,
                                               uint64_t line) {
  if (reading != CELL_AMBIGUOUS && plan->query->settings->missing != MISSING_ERROR) {
    segment->has_gaps = true;
    return true;
  }
  Error fault;
  explain_cell(plan, field, cell, reading, &fault);
  set_fault(segment, line, &fault);
  return false;
}

static CellReading read_time(const Plan *plan, Span cell, Time *time, TimeStyle *style) {
  if (!cell.text)
    return CELL_UNREADABLE;
  cell = cell_trim(cell);
  const CellReading reading = calendar_parse(cell, plan->query->settings->dates, time, style);
  if (reading != CELL_UNREADABLE)
    return reading;
  *style = TIME_NUMBER;
  return cell_time(cell, &plan->time.notation, time);
}

static __attribute__((noinline)) CellReading read_number(const Plan *plan, const Field *field,
                                                         Span cell, double *number) {
  if (!cell.text)
    return CELL_UNREADABLE;
  cell = cell_trim(cell);
  bool truth = false;
  if (cell_boolean(cell, &truth)) {
    *number = truth;
    return CELL_READ;
  }
  const CellReading reading = cell_number(cell, &field->notation, number);
  if (reading != CELL_UNREADABLE || field->source != plan->time.source)
    return reading;
  Time time = 0;
  TimeStyle style = TIME_NUMBER;
  if (read_time(plan, cell, &time, &style) != CELL_READ)
    return CELL_UNREADABLE;
  *number = time_to_double(time);
  return CELL_READ;
}

// Sets the number to NaN unless it was read.
static inline CellReading store_number(const Plan *plan, const Field *field, Span cell,
                                       double *number) {
  const CellReading reading = cell.text && cell_number_quickly(cell, &field->notation, number)
                                  ? CELL_READ
                                  : read_number(plan, field, cell, number);
  if (reading != CELL_READ)
    *number = NAN;
  else if (field->kind == COLUMN_BOOLEAN)
    *number = *number != 0;
  return reading;
}

static inline CellReading store_cell(const Plan *plan, const Field *field, Span cell,
                                     const FieldValues *values, size_t row) {
  const CellReading reading = field->kind == COLUMN_TEXT
                                  ? CELL_READ
                                  : store_number(plan, field, cell, &values->numbers[row]);
  if (!has_texts(field->kind))
    return reading;
  const bool stays_empty = !cell.text && field->kind == COLUMN_ANY;
  values->texts[row] = stays_empty ? span_of("") : cell;
  if (reading == CELL_AMBIGUOUS)
    return reading;
  return cell.text || stays_empty ? CELL_READ : CELL_UNREADABLE;
}

// A time that nobody needs may be anything, but a column that the user named must be there.
static __attribute__((noinline)) bool store_unusual_time(const Plan *plan, Segment *segment,
                                                         Span cell, uint64_t line, Time *time,
                                                         TimeStyle *style) {
  const CellReading reading = read_time(plan, cell, time, style);
  if (reading == CELL_READ)
    return true;
  *time = TIME_UNKNOWN;
  const bool is_absent = !cell.text && cell.length;
  if (!plan->query->needs_time && !(is_absent && plan->query->settings->time))
    return true;
  Error fault;
  Time ignored = 0;
  if (reading == CELL_AMBIGUOUS && cell_time(cell, &plan->time.notation, &ignored) != reading &&
      !time_parse(cell_trim(cell), plan->query->settings->dates, &ignored, style, &fault)) {
    set_fault(segment, line, &fault);
    return false;
  }
  return tolerate(plan, segment, &plan->time, cell, reading, line);
}

// Returns the row's segment, which is a new one if the style has changed, or NULL after a fault.
static inline Segment *store_time(Chunk *chunk, Segment *segment, const Span *cells,
                                  uint64_t line) {
  const Plan *const plan = chunk->plan;
  Time *const time = &chunk->times[chunk->count];
  if (plan->time.source == NO_SOURCE) {
    *time = TIME_UNKNOWN;
    return segment;
  }
  const Span cell = cells[plan->time.source];
  TimeStyle style = TIME_NUMBER;
  if (!cell.text || !cell_time_quickly(cell, &plan->time.notation, time)) {
    if (!store_unusual_time(plan, segment, cell, line, time, &style))
      return NULL;
    if (*time == TIME_UNKNOWN)
      return segment;
  }
  if (segment->has_style && segment->style != style)
    segment = start_segment(chunk, segment->name, line);
  segment->has_style = true;
  segment->style = style;
  return segment;
}

static Segment *find_segment(Chunk *chunk, const Span *cells, uint64_t line) {
  const Plan *const plan = chunk->plan;
  const Span name = plan->split.source == NO_SOURCE ? (Span){0} : cells[plan->split.source];
  Segment *const segment = segment_for(chunk, name, line);
  if (!name.text && name.length && plan->query->settings->split) {
    Error fault;
    plan_explain_absence(plan, &plan->split, &fault);
    set_fault(segment, line, &fault);
  }
  return segment;
}

void chunk_add_row(Chunk *chunk, const Span *cells, uint64_t line) {
  const Plan *const plan = chunk->plan;
  if (chunk->count == chunk->capacity)
    add_capacity(chunk);

  const bool continues = plan->split.source == NO_SOURCE && chunk->segments.count;
  Segment *segment = continues ? &chunk->segments.items[chunk->segments.count - 1]
                               : find_segment(chunk, cells, line);
  segment = segment->fault ? NULL : store_time(chunk, segment, cells, line);
  if (!segment)
    return;
  const size_t row = chunk->count;
  for (size_t i = 0; i < plan->fields.count; i++) {
    const Field *const field = &plan->fields.items[i];
    const Span cell = field->source == NO_SOURCE ? CELL_ABSENT : cells[field->source];
    const CellReading reading = store_cell(plan, field, cell, &chunk->values[i], row);
    if (reading != CELL_READ && !tolerate(plan, segment, field, cell, reading, line))
      return;
  }
  chunk->lines[chunk->count++] = line;
  segment->count++;
}
