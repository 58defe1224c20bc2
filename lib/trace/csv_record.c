#include "trace/csv_record.h"

#include <csv.h>

static int is_line_end(unsigned char c) { return c == '\n'; }
static int is_space(unsigned char c) { return c == ' '; }

// The text may yet move, so a cell gets its address once the record is complete.
static void add_quoted_cell(void *text, size_t length, void *context) {
  Splitter *const splitter = context;
  buffer_add(&splitter->text, (Span){text, length});
  PUSH(splitter->cells, (Span){NULL, length});
}

static void place_quoted_cells(Splitter *splitter) {
  const char *text = buffer_span(&splitter->text).text;
  for (size_t i = 0; i < splitter->cells.count; i++)
    if (!splitter->cells.items[i].text) {
      splitter->cells.items[i].text = text;
      text += splitter->cells.items[i].length;
    }
}

static void *reallocate_bytes(void *bytes, size_t size) { return reallocate(bytes, size, 1); }

static void prepare_parser(Splitter *splitter, char separator) {
  enum { GROWTH_BYTES = 64 << 10 };
  if (!splitter->parser) {
    splitter->parser = allocate(1, sizeof *splitter->parser);
    csv_init(splitter->parser, CSV_STRICT);
    csv_set_realloc_func(splitter->parser, reallocate_bytes);
    csv_set_blk_size(splitter->parser, GROWTH_BYTES);
  }
  csv_set_delim(splitter->parser, (unsigned char)separator);
  csv_set_space_func(splitter->parser, separator == '\t' ? is_space : NULL);
}

// A stray CR must not end the record, but libcsv is much quicker with its own idea of a line end.
static bool feed(Splitter *splitter, Span text) {
  if (text.length > 1)
    csv_set_term_func(splitter->parser, memchr(text.text, '\r', text.length) ? is_line_end : NULL);
  return csv_parse(splitter->parser, text.text, text.length, add_quoted_cell, NULL, splitter) ==
         text.length;
}

// A record being split.
typedef struct {
  Span line, rest; // what is left of this line, and the lines after it
  bool has_cell;   // the line has one more, if only an empty one
  char separator;
} Record;

// Takes the text up to the next separator, or to the end of the line. Cells are too short for
// memchr.
static inline Span take_piece(Record *record) {
  const Span line = record->line;
  size_t length = 0;
  while (length < line.length && line.text[length] != record->separator)
    length++;
  record->has_cell = length < line.length;
  const size_t taken = length + record->has_cell;
  record->line = (Span){line.text + taken, line.length - taken};
  return (Span){line.text, length};
}

// Takes the text up to the end of the cell that holds the line's last quote. Between spaces it
// takes one cell, since libcsv would see empty ones in a run of them.
static Span take_quoted_stretch(Record *record) {
  if (record->separator == ' ')
    return take_piece(record);
  const Span line = record->line;
  const char *const quote = memrchr(line.text, '"', line.length);
  const size_t skipped = quote ? (size_t)(quote - line.text) : line.length;
  record->line = (Span){line.text + skipped, line.length - skipped};
  return (Span){line.text, skipped + take_piece(record).length};
}

// libcsv reads on from an opening quote, until what ends a stretch also ends a cell.
static Split take_quoted_cells(Splitter *splitter, Record *record) {
  prepare_parser(splitter, record->separator);
  for (;;) {
    bool valid = feed(splitter, take_quoted_stretch(record));
    const size_t before = splitter->cells.count;
    valid = valid && feed(splitter, (Span){record->has_cell ? &record->separator : "\n", 1});
    if (valid && splitter->cells.count > before)
      return SPLIT_DONE;
    if (!valid || (!record->has_cell && !record->rest.length)) {
      csv_fini(splitter->parser, NULL, NULL, NULL);
      return valid ? SPLIT_UNFINISHED : SPLIT_BAD_QUOTE;
    }
    if (!record->has_cell) {
      record->line = block_take_line(&record->rest);
      splitter->lines++;
    }
  }
}

static Split split_record(Splitter *splitter, Span *rest, char separator, bool has_quoting) {
  Record record = {.rest = *rest, .has_cell = true, .separator = separator};
  record.line = block_take_line(&record.rest);
  splitter->cells.count = splitter->text.length = 0;
  splitter->lines = 1;
  splitter->copied = false;
  Split split = SPLIT_DONE;
  while (record.has_cell && split == SPLIT_DONE) {
    // Any number of spaces is one separator.
    if (separator == ' ')
      record.line = span_trim(record.line);
    const Span line = record.line, cell = cell_trim(take_piece(&record));
    if (has_quoting && cell.length && cell.text[0] == '"') {
      splitter->copied = true;
      record.line = (Span){cell.text, line.length - (size_t)(cell.text - line.text)};
      split = take_quoted_cells(splitter, &record);
    } else
      PUSH(splitter->cells, cell);
  }
  if (split != SPLIT_DONE)
    splitter->cells.count = 0;
  if (splitter->copied)
    place_quoted_cells(splitter);
  if (split != SPLIT_UNFINISHED)
    *rest = record.rest;
  return split;
}

Split splitter_take(Splitter *splitter, Span *rest, char separator) {
  const Span start = *rest;
  const Split split = split_record(splitter, rest, separator, true);
  if (split != SPLIT_BAD_QUOTE || splitter->lines > 1)
    return split;
  // A cell such as `"hi" she said` shows that the writer does no quoting.
  *rest = start;
  return split_record(splitter, rest, separator, false);
}

void splitter_free(Splitter *splitter) {
  if (splitter->parser)
    csv_free(splitter->parser);
  free(splitter->parser);
  free(splitter->cells.items);
  buffer_free(&splitter->text);
}

size_t csv_filled_width(const Spans *cells) {
  size_t width = cells->count;
  while (width && !cell_trim(cells->items[width - 1]).length)
    width--;
  return width;
}
