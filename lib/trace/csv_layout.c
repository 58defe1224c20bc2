#include "trace/csv_layout.h"

#include "trace/csv_notation.h"
#include "trace/csv_record.h"

static const char SEPARATORS[] = {',', ';', '\t', '|', ' '};

// A line that may be the header.
typedef struct {
  CsvLayout layout;
  size_t matches, width;
  bool found;
  bool has_number; // then it is more likely a row, or a detail above the table
  bool complete;   // it has every column that the query requires
  bool has_row, fits_row, row_has_number;
} Candidate;

static bool any_number(const Spans *cells) {
  const Notation either = {{MARK_DECIMAL, MARK_DECIMAL}, DECIMAL_POINT, false};
  double number = 0;
  for (size_t i = 0; i < cells->count; i++)
    if (cell_number(cells->items[i], &either, &number) == CELL_READ)
      return true;
  return false;
}

// numpy.savetxt writes the header as a comment.
static Split take_header(Splitter *splitter, Span *rest, char separator) {
  if (span_starts_with(*rest, "# "))
    *rest = (Span){rest->text + 2, rest->length - 2};
  return splitter_take(splitter, rest, separator);
}

static void measure_first_row(Splitter *splitter, Span rest, Candidate *candidate) {
  CsvLayout *const layout = &candidate->layout;
  while (!candidate->has_row && rest.length) {
    if (splitter_take(splitter, &rest, layout->separator) != SPLIT_DONE)
      return;
    candidate->has_row = csv_filled_width(&splitter->cells) > 0;
  }
  const size_t count = splitter->cells.count;
  if (!candidate->has_row)
    return;
  if (count == layout->most_width + 1 && csv_filled_width(&splitter->cells) < count)
    layout->most_width = count;
  candidate->fits_row = count >= layout->least_width && count <= layout->most_width;
  candidate->row_has_number = any_number(&splitter->cells);
}

static Candidate examine(Splitter *splitter, Span text, CsvLayout layout, const TraceQuery *query) {
  Span rest = {text.text + layout.header_offset, text.length - layout.header_offset};
  if (take_header(splitter, &rest, layout.separator) != SPLIT_DONE)
    return (Candidate){0};
  layout.least_width = csv_filled_width(&splitter->cells);
  layout.header_width = layout.most_width = splitter->cells.count;
  layout.body_offset = text.length - rest.length;
  layout.lines_before_body = layout.header_line - 1 + splitter->lines;
  Candidate candidate = {layout, .width = layout.least_width, .found = layout.least_width > 0};
  if (!candidate.found)
    return candidate;
  candidate.has_number = any_number(&splitter->cells);
  candidate.matches = plan_matches(query, &splitter->cells, &candidate.complete);
  measure_first_row(splitter, rest, &candidate);
  return candidate;
}

static bool is_spaced(const Candidate *candidate) { return candidate->layout.separator == ' '; }

static bool is_better(const Candidate *a, const Candidate *b) {
  if (!a->found || !b->found)
    return a->found;
  if (a->matches != b->matches)
    return a->matches > b->matches;
  if (a->matches && is_spaced(a) != is_spaced(b))
    return is_spaced(b);
  if ((a->fits_row && a->width > 1) != (b->fits_row && b->width > 1))
    return a->fits_row && a->width > 1;
  if (a->width != b->width)
    return a->width > b->width;
  return a->fits_row && !b->fits_row;
}

// Titles and single names have spaces too, so the row below must bear them out as separators.
static bool is_plausible(const Candidate *candidate, Span line) {
  if (!is_spaced(candidate))
    return true;
  for (size_t i = 0; SEPARATORS[i] != ' '; i++)
    if (memchr(line.text, SEPARATORS[i], line.length))
      return false;
  return candidate->width > 1 && candidate->fits_row &&
         (candidate->matches || candidate->row_has_number);
}

static Candidate examine_line(Splitter *splitter, Span text, CsvLayout place,
                              const TraceQuery *query) {
  Span rest = {text.text + place.header_offset, text.length - place.header_offset};
  const Span line = block_take_line(&rest);
  Candidate best = {0};
  for (size_t i = 0; i < LENGTH(SEPARATORS); i++) {
    place.separator = SEPARATORS[i];
    // A header of one name has no separator, and its rows may have decimal commas.
    if (i > 1 && !memchr(line.text, place.separator, line.length))
      continue;
    const Candidate candidate = examine(splitter, text, place, query);
    if (is_plausible(&candidate, line) && is_better(&candidate, &best))
      best = candidate;
  }
  return best;
}

// Numbers under names are a table. Anything else, and words between spaces, may be details above
// one, unless it goes on.
static bool is_settled(const Candidate *best, uint64_t line, const TraceQuery *query) {
  enum { MOST_DETAIL_LINES = 30 };
  if (!best->complete || !best->fits_row)
    return false;
  if (best->row_has_number && !best->has_number && !is_spaced(best) &&
      (best->matches || best->width > 1))
    return true;
  return (query->live && best->matches) || line > best->layout.header_line + MOST_DETAIL_LINES;
}

// The header is the first line that has the query's columns and as many cells as the row below it.
// Failing that, it is the line that comes closest, so that the message can say what it lacks. Only
// the first line may hold numbers, or a row could pass for a header.
bool csv_find_layout(Span text, bool ended, const TraceQuery *query, CsvLayout *layout) {
  enum { ROWS_THAT_END_THE_SEARCH = 100 };
  Splitter splitter = {0};
  Candidate best = {.layout = {',', text.length, text.length, 1, 0, 0, 0, 0}};
  size_t rows = 0;
  bool settled = false;
  Span rest = text;
  for (uint64_t line = 1; rest.length && !settled; line++, block_take_line(&rest)) {
    const CsvLayout place = {.header_offset = text.length - rest.length, .header_line = line};
    const Candidate candidate = examine_line(&splitter, text, place, query);
    if ((!candidate.has_number || !best.found) && is_better(&candidate, &best))
      best = candidate;
    rows = candidate.has_number && candidate.width == best.width ? rows + 1 : 0;
    settled = is_settled(&best, line, query) || line == CSV_MAX_TITLE_LINES ||
              (rows >= (query->live ? 3 : ROWS_THAT_END_THE_SEARCH) && best.fits_row);
  }
  splitter_free(&splitter);
  *layout = best.layout;
  return settled || ended || text.length > 16 * (size_t)CSV_SAMPLE_BYTES;
}

static Span sample_of(Span text, const CsvLayout *layout) {
  Span sample = {text.text + layout->body_offset, text.length - layout->body_offset};
  if (sample.length > CSV_SAMPLE_BYTES) {
    const char *const end = memrchr(sample.text, '\n', CSV_SAMPLE_BYTES);
    sample.length = end ? (size_t)(end - sample.text) : 0;
  }
  return sample;
}

bool csv_wants_sample(Span text, const CsvLayout *layout, const TraceQuery *query) {
  const Span sample = sample_of(text, layout);
  return query->settings->decimal == DECIMAL_UNKNOWN &&
         (layout->separator != ',' || memchr(sample.text, '"', sample.length));
}

bool csv_make_plan(Span text, const CsvLayout *layout, const TraceQuery *query, bool split,
                   Plan *plan, Error *error) {
  Splitter splitter = {0};
  Span rest = {text.text + layout->header_offset, text.length - layout->header_offset};
  take_header(&splitter, &rest, layout->separator);
  splitter.cells.count = csv_filled_width(&splitter.cells);
  for (size_t i = 0; i < splitter.cells.count; i++)
    splitter.cells.items[i] = span_trim(splitter.cells.items[i]);
  const bool made = plan_make(plan, query, &splitter.cells, false, split, error);
  splitter_free(&splitter);
  if (made)
    csv_learn_notation(
        plan, csv_wants_sample(text, layout, query) ? sample_of(text, layout) : span_of(""),
        layout->separator);
  return made;
}
