#include "trace/csv_record.h"

#include <csv.h>

static int is_line_end(unsigned char c) { return c == '\n'; }
static int is_space(unsigned char c) { return c == ' '; }

// The text may yet move, so a cell gets its address once the record is complete.
static void add_cell(void *text, size_t length, void *context) {
  Splitter *const splitter = context;
  buffer_add(&splitter->text, (Span){text, length});
  PUSH(splitter->cells, (Span){NULL, length});
}

static void end_record(int terminator, void *context) {
  (void)terminator;
  Splitter *const splitter = context;
  const char *text = buffer_span(&splitter->text).text;
  for (size_t i = 0; i < splitter->cells.count; text += splitter->cells.items[i++].length)
    splitter->cells.items[i].text = text;
  splitter->complete = true;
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
  splitter->text.length = 0;
  splitter->complete = false;
}

// A stray CR must not end the record, but libcsv is much quicker with its own idea of a line end.
static bool feed(Splitter *splitter, Span text) {
  csv_set_term_func(splitter->parser, memchr(text.text, '\r', text.length) ? is_line_end : NULL);
  return csv_parse(splitter->parser, text.text, text.length, add_cell, end_record, splitter) ==
         text.length;
}

static Split split_quoted(Splitter *splitter, Span line, Span *rest, char separator) {
  prepare_parser(splitter, separator);
  for (;; splitter->lines++) {
    const bool valid = feed(splitter, line) &&
                       csv_parse(splitter->parser, "\n", 1, add_cell, end_record, splitter);
    if (splitter->complete)
      return SPLIT_DONE;
    if (!valid || !rest->length) {
      csv_fini(splitter->parser, NULL, NULL, NULL);
      splitter->cells.count = 0;
      return valid ? SPLIT_UNFINISHED : SPLIT_BAD_QUOTE;
    }
    line = block_take_line(rest);
  }
}

static void split_plainly(Splitter *splitter, Span line, char separator) {
  for (bool more = true; more;) {
    const size_t before = line.length;
    const Span cell = span_cut(&line, separator);
    more = cell.length < before;
    PUSH(splitter->cells, cell_trim(cell));
  }
}

Split splitter_take(Splitter *splitter, Span *rest, char separator) {
  Span after = *rest;
  const Span line = block_take_line(&after);
  splitter->cells.count = 0;
  splitter->lines = 1;
  splitter->copied = memchr(line.text, '"', line.length) != NULL;
  Split split = splitter->copied ? split_quoted(splitter, line, &after, separator) : SPLIT_DONE;

  // A stray quote, as in `5" pipe`, shows that the writer does no quoting.
  if (!splitter->copied || (split == SPLIT_BAD_QUOTE && splitter->lines == 1)) {
    split_plainly(splitter, line, separator);
    splitter->copied = false;
    split = SPLIT_DONE;
  }
  if (split != SPLIT_UNFINISHED)
    *rest = after;
  return split;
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
