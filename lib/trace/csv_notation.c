#include "trace/csv_notation.h"

#include "trace/csv_record.h"

// The decimal marks that some number proves, by DecimalMark.
typedef struct {
  bool proves[2];
} Evidence;

static bool proves_only(Evidence evidence, DecimalMark mark) {
  return evidence.proves[mark] && !evidence.proves[!mark];
}

static Notation notation_with(DecimalMark mark, bool fixed) {
  Notation notation = {.usual = mark, .fixed = fixed};
  notation.roles[mark] = MARK_DECIMAL;
  notation.roles[!mark] = MARK_THOUSANDS;
  return notation;
}

// Other columns can show that a mark is decimal, but only its own that it groups thousands, since
// they may hold anything. Semicolons hint at a decimal comma; other separators at a point.
static Notation notation_from(Evidence column, Evidence file, char separator) {
  if (proves_only(column, DECIMAL_POINT))
    return notation_with(DECIMAL_POINT, false);
  if (proves_only(column, DECIMAL_COMMA))
    return notation_with(DECIMAL_COMMA, false);
  Notation notation = {.usual = proves_only(file, DECIMAL_COMMA) ? DECIMAL_COMMA : DECIMAL_POINT};
  if (proves_only(file, DECIMAL_COMMA))
    notation.roles[DECIMAL_COMMA] = MARK_DECIMAL;
  if (separator == ',' || proves_only(file, DECIMAL_POINT) ||
      (separator != ';' && !file.proves[DECIMAL_COMMA]))
    notation.roles[DECIMAL_POINT] = MARK_DECIMAL;
  return notation;
}

static Evidence gather(Span rows, char separator, Evidence *columns, size_t width) {
  Evidence file = {0};
  Splitter splitter = {0};
  while (rows.length && splitter_take(&splitter, &rows, separator) != SPLIT_UNFINISHED)
    for (size_t i = 0; i < splitter.cells.count && i < width; i++) {
      const DecimalMark mark = cell_evidence(splitter.cells.items[i]);
      if (mark != DECIMAL_UNKNOWN)
        columns[i].proves[mark] = file.proves[mark] = true;
    }
  splitter_free(&splitter);
  return file;
}

void csv_learn_notation(Plan *plan, Span rows, char separator) {
  const DecimalMark given = plan->query->settings->decimal;
  Evidence *const columns = allocate(plan->header.count + 1, sizeof *columns);
  const Evidence file = gather(rows, separator, columns, plan->header.count);
  for (size_t i = 0; i <= plan->fields.count; i++) {
    Field *const field = i < plan->fields.count ? &plan->fields.items[i] : &plan->time;
    if (field->source != NO_SOURCE)
      field->notation = given == DECIMAL_UNKNOWN
                            ? notation_from(columns[field->source], file, separator)
                            : notation_with(given, true);
  }
  free(columns);
}
