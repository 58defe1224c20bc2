#include "trace/csv_rows.h"

#include "trace/scan.h"

#include <ctype.h>

enum { WINDOW = 64 };

static void prepare(CsvRows *rows, const CsvLayout *layout, const Plan *plan) {
  rows->starts = allocate(layout->most_width + WINDOW + 2, sizeof *rows->starts);
  rows->cells = allocate(layout->most_width + 1, sizeof *rows->cells);
  bool *const read = allocate(layout->most_width + 1, sizeof *read);
  for (size_t i = 0; i < plan->fields.count; i++)
    if (plan->fields.items[i].source != NO_SOURCE)
      read[plan->fields.items[i].source] = true;
  for (size_t i = 0; i < layout->most_width; i++)
    if (read[i] || i == plan->time.source || i == plan->split.source)
      PUSH(rows->sources, i);
  free(read);
}

static Span cell_or_null(Span cell) { return cell.length ? cell : (Span){0}; }

// Whether a quote stands at the very start of a cell, or if `closes` at its very end.
static inline bool is_at_edge(const char *line, size_t at, bool closes, char separator) {
  const char *const next = line + at + 1;
  if (closes)
    return next[0] == separator || next[0] == '\n' || (next[0] == '\r' && next[1] == '\n');
  return (at == 0 || line[at - 1] == separator) && (unsigned char)next[0] > ' ';
}

// Sets the bits of the window's bytes that lie in quotes; *quoted comes in as the last window's.
// False unless the quotes do no more than wrap cells.
static inline bool mark_quoted(const char *line, size_t offset, uint64_t quotes, char separator,
                               uint64_t *quoted) {
  *quoted = -(*quoted >> (WINDOW - 1));
  for (; quotes; quotes &= quotes - 1) {
    const int bit = __builtin_ctzll(quotes);
    if (!is_at_edge(line, offset + (size_t)bit, *quoted >> bit & 1, separator))
      return false;
    *quoted ^= UINT64_MAX << bit;
  }
  return true;
}

// Finds the cells of an ordinary line: one with its LF, the header's width, and nothing for libcsv
// to undo. Returns its length with the LF, or 0 for any other line.
static inline size_t find_cells(Span rest, const CsvLayout *layout, uint32_t *starts) {
  size_t count = 1;
  uint64_t quoted = 0;
  for (size_t offset = 0; offset < rest.length && count <= layout->most_width; offset += WINDOW) {
    const char *const window = rest.text + offset;
    const uint64_t line_ends = scan_wide(window, '\n');
    const uint64_t in_line = line_ends ^ (line_ends - 1);
    const uint64_t quotes = scan_wide(window, '"') & in_line;
    if ((quotes | quoted) && (!mark_quoted(rest.text, offset, quotes, layout->separator, &quoted) ||
                              (line_ends & in_line & quoted)))
      return 0;
    for (uint64_t bits = (scan_wide(window, layout->separator) | line_ends) & in_line & ~quoted;
         bits; bits &= bits - 1)
      starts[count++] = (uint32_t)offset + (uint32_t)__builtin_ctzll(bits) + 1;
    if (line_ends)
      return count == layout->most_width + 1 && starts[count - 1] <= rest.length ? starts[count - 1]
                                                                                 : 0;
  }
  return 0;
}

static inline Span cell_at(const char *line, const uint32_t *starts, size_t place) {
  const Span cell = cell_trim((Span){line + starts[place], starts[place + 1] - starts[place] - 1});
  return line[starts[place]] == '"' ? (Span){cell.text + 1, cell.length - 2} : cell;
}

// Spreadsheets get a row of totals below the table, with a label and no time.
static inline bool is_summary(const CsvRows *rows, const Plan *plan, Span first_cell) {
  static const char *const labels[] = {"total", "totals", "grand total", "sum", "average", "mean"};
  const size_t time = plan->time.source;
  if (time == NO_SOURCE || !first_cell.length || first_cell.text[0] <= '9' ||
      (time != 0 && rows->cells[time].text))
    return false;
  for (size_t i = 0; i < LENGTH(labels); i++)
    if (span_is_caseless(first_cell, labels[i]))
      return true;
  return false;
}

// Loggers put a row of units under the header. It has a unit of time for a time, and no number.
static inline bool gives_units(const CsvRows *rows, const Plan *plan) {
  Span unit = plan->time.source == NO_SOURCE ? (Span){0} : rows->cells[plan->time.source];
  if (!unit.length || isdigit((unsigned char)unit.text[0]))
    return false;
  if (unit.length > 2 && (unit.text[0] == '[' || unit.text[0] == '('))
    unit = (Span){unit.text + 1, unit.length - 2};
  for (size_t i = 0; i < rows->sources.count; i++) {
    double number;
    const Span cell = rows->cells[rows->sources.items[i]];
    if (cell.text && cell_number(cell, &plan->time.notation, &number) != CELL_UNREADABLE)
      return false;
  }
  return span_is_among(unit, "s sec secs second seconds Seconds ms msec us \u00b5s \u03bcs ns min "
                             "minutes h hours d days hh:mm:ss UTC");
}

// Files whose rows name their traces can simply be joined, headers and all.
static inline bool repeats_header(const CsvRows *rows, const Plan *plan) {
  bool repeats = plan->split.source != NO_SOURCE;
  for (size_t i = 0; i < rows->sources.count && repeats; i++) {
    const size_t place = rows->sources.items[i];
    repeats = rows->cells[place].text && span_equal(rows->cells[place], plan->header.items[place]);
  }
  return repeats;
}

static inline void add_row(const CsvRows *rows, Span first_cell, Chunk *chunk, uint64_t line) {
  if (!is_summary(rows, chunk->plan, first_cell) && !gives_units(rows, chunk->plan) &&
      !repeats_header(rows, chunk->plan))
    chunk_add_row(chunk, rows->cells, line);
}

// False for a line that needs a closer look: it may be blank, hold more than the header names, or
// be aligned with spaces.
static inline bool pick_cells(CsvRows *rows, const CsvLayout *layout, const char *line) {
  size_t filled = 0;
  for (size_t i = 0; i < rows->sources.count; i++) {
    const size_t place = rows->sources.items[i];
    rows->cells[place] = cell_or_null(cell_at(line, rows->starts, place));
    filled |= rows->cells[place].length;
  }
  for (size_t place = layout->header_width; place < layout->most_width; place++)
    if (cell_at(line, rows->starts, place).length)
      return false;
  for (size_t place = 0; layout->separator == ' ' && place < layout->header_width; place++)
    if (!cell_at(line, rows->starts, place).length)
      return false;
  return filled;
}

static Span lasting_cell(const Splitter *splitter, size_t place, Chunk *chunk) {
  const Span cell = cell_or_null(splitter->cells.items[place]);
  return cell.text && splitter->copied ? chunk_keep(chunk, cell) : cell;
}

// Cells may have been lost or added anywhere, so only a first one that is whole is sure.
static void add_ragged(const Splitter *splitter, const CsvLayout *layout, Chunk *chunk,
                       uint64_t line) {
  const size_t count = splitter->cells.count;
  Error fault;
  error_set(&fault, "this row has %zu cell%s, but the header has %zu", count, count == 1 ? "" : "s",
            count < layout->least_width ? layout->least_width : layout->header_width);
  const size_t place = chunk->plan->split.source;
  const Span name =
      place == NO_SOURCE
          ? (Span){0}
          : lasting_cell(splitter,
                         place < count && place + 1 < layout->least_width ? place : count - 1,
                         chunk);
  chunk_add_fault(chunk, name, place == 0 && count > 1, line, &fault);
}

static void add_record(CsvRows *rows, const CsvLayout *layout, Chunk *chunk, uint64_t line) {
  const Splitter *const splitter = &rows->splitter;
  const size_t count = splitter->cells.count, filled = csv_filled_width(&splitter->cells);
  if (!filled)
    return;
  if (count < layout->least_width || count > layout->most_width || filled > layout->header_width) {
    add_ragged(splitter, layout, chunk, line);
    return;
  }
  for (size_t i = 0; i < rows->sources.count; i++)
    rows->cells[rows->sources.items[i]] = lasting_cell(splitter, rows->sources.items[i], chunk);
  add_row(rows, splitter->cells.items[0], chunk, line);
}

static bool take_unusual_record(CsvRows *rows, const CsvLayout *layout, Span *rest, Chunk *chunk) {
  const Split split = splitter_take(&rows->splitter, rest, layout->separator);
  if (split == SPLIT_UNFINISHED)
    return false;
  const uint64_t line = chunk->line_count + 1;
  chunk->line_count += rows->splitter.lines;
  if (split == SPLIT_DONE) {
    add_record(rows, layout, chunk, line);
    return true;
  }
  Error fault;
  error_set(&fault, "a quote that opens on this line is not closed at the end of a cell");
  chunk_add_fault(chunk, (Span){0}, false, line, &fault);
  return true;
}

Span csv_rows_parse(CsvRows *rows, const CsvLayout *layout, Span block, Chunk *chunk) {
  if (!rows->starts)
    prepare(rows, layout, chunk->plan);
  while (block.length) {
    const size_t length = find_cells(block, layout, rows->starts);
    if (length && pick_cells(rows, layout, block.text)) {
      add_row(rows, cell_at(block.text, rows->starts, 0), chunk, ++chunk->line_count);
      block = (Span){block.text + length, block.length - length};
    } else if (!take_unusual_record(rows, layout, &block, chunk))
      break;
  }
  return block;
}

void csv_rows_free(CsvRows *rows) {
  splitter_free(&rows->splitter);
  free(rows->sources.items);
  free(rows->starts);
  free(rows->cells);
}
