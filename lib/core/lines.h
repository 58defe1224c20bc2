// The line reader: a file or standard input ("-"), plain or gzip, without its BOM. Before it waits
// for input it flushes standard output, and it stops waiting when that output's reader goes away.
#ifndef ROY_CORE_LINES_H
#define ROY_CORE_LINES_H

#include "core/buffer.h"
#include "core/error.h"

enum { MAX_LINE_BYTES = 256 << 20, MAX_FILE_BYTES = 1 << 30 };

typedef struct Lines Lines;

typedef enum {
  READ_FAILED,
  READ_END,
  READ_OK,
  READ_WAITING // only from the _ready functions
} ReadStatus;

// Borrows the path.
Lines *lines_open(const char *path, Error *error);

// For streams of JSON records. One array of records, as Royale writes, and pretty-printed records
// also come as one record a line.
Lines *lines_open_records(const char *path, Error *error);

void lines_close(Lines *lines);

// The path, or "<stdin>".
const char *lines_name(const Lines *lines);

// The number of the line last returned, from 1.
uint64_t lines_number(const Lines *lines);

// The next line that is not blank, without its LF or CRLF, valid until the next call.
ReadStatus lines_next(Lines *lines, Span *line, Error *error);

// The same for event loops: on READ_WAITING, poll lines_descriptor and call again.
ReadStatus lines_next_ready(Lines *lines, Span *line, Error *error);
int lines_descriptor(const Lines *lines);

// Replaces the block's text with whole lines, as many as one read brings, blank ones and line ends
// included. Only the input's last line may lack its LF. It may follow lines_next. Lines in blocks
// are not counted, so that threads can count them as they parse.
ReadStatus lines_block(Lines *lines, Buffer *block, Error *error);
ReadStatus lines_block_ready(Lines *lines, Buffer *block, Error *error);

// Takes one line off the front of a block, without its line end.
static inline Span block_take_line(Span *rest) {
  const char *const end = (const char *)memchr(rest->text, '\n', rest->length);
  Span line = {rest->text, end ? (size_t)(end - rest->text) : rest->length};
  const size_t taken = line.length + (end != NULL);
  *rest = (Span){rest->text + taken, rest->length - taken};
  line.length -= line.length && line.text[line.length - 1] == '\r';
  return line;
}

// Appends a whole file, of at most MAX_FILE_BYTES.
bool file_read(const char *path, Buffer *text, Error *error);

#endif
