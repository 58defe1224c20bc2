#include "core/lines.h"

#include "core/memory.h"
#include "core/reflow.h"
#include "core/source.h"

struct Lines {
  Source source;
  Buffer text;
  size_t start;   // of the next line
  size_t scanned; // no line ends between `start` and here
  uint64_t number;
  bool begun, ended;
  Layout layout;
  Reflow reflow;
  Buffer staged; // bytes held until their BOM and layout are known, or on their way to be reflowed
};

static Lines *open_with_layout(const char *path, Layout layout, Error *error) {
  Lines *const lines = allocate(1, sizeof *lines);
  lines->layout = layout;
  if (source_open(&lines->source, path, error))
    return lines;
  lines_close(lines);
  return NULL;
}

Lines *lines_open(const char *path, Error *error) {
  return open_with_layout(path, LAYOUT_LINES, error);
}

Lines *lines_open_records(const char *path, Error *error) {
  return open_with_layout(path, LAYOUT_UNKNOWN, error);
}

void lines_close(Lines *lines) {
  if (!lines)
    return;
  source_close(&lines->source);
  buffer_free(&lines->text);
  buffer_free(&lines->staged);
  free(lines);
}

const char *lines_name(const Lines *lines) { return lines->source.name; }
uint64_t lines_number(const Lines *lines) { return lines->number; }
int lines_descriptor(const Lines *lines) { return lines->source.descriptor; }

static bool begin(Lines *lines, Error *error) {
  const Span first = buffer_span(&lines->staged);
  const bool may_be_a_bom = first.length < 3 && (first.length == 0 || first.text[0] & 0x80);
  if (may_be_a_bom && !lines->ended)
    return true;
  if (span_starts_with(first, "\xff\xfe") || span_starts_with(first, "\xfe\xff"))
    return FAIL(error, "%s: the text is UTF-16; save it as UTF-8", lines_name(lines));
  const size_t bom = span_starts_with(first, "\xef\xbb\xbf") ? 3 : 0;
  if (lines->layout == LAYOUT_UNKNOWN)
    lines->layout = reflow_layout((Span){first.text + bom, first.length - bom});
  if (lines->layout == LAYOUT_UNKNOWN && (lines->ended || first.length > 1 << 20))
    lines->layout = LAYOUT_LINES;
  lines->begun = lines->layout != LAYOUT_UNKNOWN;
  if (lines->begun)
    buffer_drop_front(&lines->staged, bom);
  return true;
}

static bool unstage(Lines *lines, Buffer *text, Error *error) {
  if (!lines->begun && !begin(lines, error))
    return false;
  if (!lines->begun)
    return true;
  if (lines->layout == LAYOUT_LINES) {
    buffer_add(text, buffer_span(&lines->staged));
    buffer_free(&lines->staged);
    return true;
  }
  reflow_add(&lines->reflow, buffer_span(&lines->staged), text);
  lines->staged.length = 0;
  if (lines->ended && lines->reflow.in_list)
    return FAIL_AT(error, lines_name(lines), lines->reflow.lines_in + 1,
                   "the array of records is cut short");
  return true;
}

// READ_OK once it has tried to add to the text, even if that found the end.
static ReadStatus fill(Lines *lines, Buffer *text, bool wait, Error *error) {
  const bool direct = lines->begun && lines->layout == LAYOUT_LINES;
  const ReadStatus status =
      source_read(&lines->source, direct ? text : &lines->staged, wait, error);
  if (status == READ_FAILED || status == READ_WAITING)
    return status;
  lines->ended = status == READ_END;
  return direct || unstage(lines, text, error) ? READ_OK : READ_FAILED;
}

// Adds to text that holds no whole line.
static ReadStatus extend_line(Lines *lines, Buffer *text, bool wait, Error *error) {
  if (text->length <= MAX_LINE_BYTES)
    return fill(lines, text, wait, error);
  error_set(error, "%s: a line is longer than %d MiB", lines_name(lines), MAX_LINE_BYTES >> 20);
  return READ_FAILED;
}

static bool is_blank(Span line) {
  return line.length == 0 || ((unsigned char)line.text[0] <= ' ' && span_trim(line).length == 0);
}

static ReadStatus next_line(Lines *lines, Span *line, bool wait, Error *error) {
  Buffer *const text = &lines->text;
  for (;;) {
    const Span held = buffer_span(text);
    const bool whole = memchr(held.text + lines->scanned, '\n', held.length - lines->scanned);
    if (whole || (lines->ended && lines->start < held.length)) {
      Span rest = {held.text + lines->start, held.length - lines->start};
      *line = block_take_line(&rest);
      lines->start = lines->scanned = held.length - rest.length;
      lines->number++;
      if (is_blank(*line))
        continue;
      return READ_OK;
    }
    if (lines->ended)
      return READ_END;
    buffer_drop_front(text, lines->start);
    lines->start = 0;
    lines->scanned = text->length;
    const ReadStatus status = extend_line(lines, text, wait, error);
    if (status != READ_OK)
      return status;
  }
}

// Moves the end of the block, from `kept` on, back to where the next call starts.
static void hold_back(Lines *lines, Buffer *block, size_t kept) {
  lines->text.length = lines->start = lines->scanned = 0;
  buffer_add(&lines->text, (Span){block->text + kept, block->length - kept});
  block->length = kept;
}

static ReadStatus next_block(Lines *lines, Buffer *block, bool wait, Error *error) {
  const Span held = buffer_span(&lines->text);
  block->length = 0;
  buffer_add(block, (Span){held.text + lines->start, held.length - lines->start});
  for (size_t scanned = 0; !lines->ended;) {
    const char *const last = memrchr(block->text + scanned, '\n', block->length - scanned);
    if (last) {
      hold_back(lines, block, (size_t)(last + 1 - block->text));
      return READ_OK;
    }
    scanned = block->length;
    const ReadStatus status = extend_line(lines, block, wait, error);
    if (status != READ_OK) {
      hold_back(lines, block, 0);
      return status;
    }
  }
  hold_back(lines, block, block->length);
  return block->length ? READ_OK : READ_END;
}

ReadStatus lines_next(Lines *lines, Span *line, Error *error) {
  return next_line(lines, line, true, error);
}

ReadStatus lines_next_ready(Lines *lines, Span *line, Error *error) {
  return next_line(lines, line, false, error);
}

ReadStatus lines_block(Lines *lines, Buffer *block, Error *error) {
  return next_block(lines, block, true, error);
}

ReadStatus lines_block_ready(Lines *lines, Buffer *block, Error *error) {
  return next_block(lines, block, false, error);
}

bool file_read(const char *path, Buffer *text, Error *error) {
  Lines *const lines = lines_open(path, error);
  bool succeeded = lines != NULL;
  while (succeeded && !lines->ended) {
    succeeded = fill(lines, text, true, error) == READ_OK;
    if (succeeded && text->length > MAX_FILE_BYTES)
      succeeded = FAIL(error, "%s: larger than %d MiB", lines_name(lines), MAX_FILE_BYTES >> 20);
  }
  lines_close(lines);
  return succeeded;
}
