#include "check.h"
#include "core/blocks.h"
#include "core/random.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

static Error error;
static char path[64];

static void name_descriptor(int descriptor) {
  snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
}

static void store(Span bytes) {
  const int file = memfd_create("lines", 0);
  CHECK(write(file, bytes.text, bytes.length) == (ssize_t)bytes.length);
  name_descriptor(file);
}

static void add_gzip(Buffer *out, Span text) {
  z_stream zlib = {.next_in = (Bytef *)text.text, .avail_in = (uInt)text.length};
  deflateInit2(&zlib, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  zlib.avail_out = (uInt)deflateBound(&zlib, text.length);
  zlib.next_out = (Bytef *)buffer_room(out, zlib.avail_out);
  deflate(&zlib, Z_FINISH);
  out->length += zlib.total_out;
  deflateEnd(&zlib);
}

// Feeds a pipe one byte at a time, and lists what comes out as "NUMBER:LINE|".
static bool trickles_as(Span bytes, const char *expected) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  name_descriptor(ends[0]);
  Lines *const lines = lines_open_records(path, &error);
  Buffer listed = {0};
  ReadStatus status = READ_WAITING;
  for (size_t i = 0; i <= bytes.length && status == READ_WAITING; i++) {
    CHECK(i < bytes.length ? write(ends[1], bytes.text + i, 1) == 1 : close(ends[1]) == 0);
    Span line;
    while ((status = lines_next_ready(lines, &line, &error)) == READ_OK)
      buffer_printf(&listed, "%d:%.*s|", (int)lines_number(lines), SPAN_ARGS(line));
  }
  buffer_add_text(&listed, status == READ_END ? "" : "FAILED");
  const bool same = span_is(buffer_span(&listed), expected);
  CHECKF(same, "got %s", buffer_string(&listed));
  buffer_free(&listed);
  lines_close(lines);
  return same;
}

static void line_ends_and_marks_make_no_difference(void) {
  CHECK(trickles_as(span_of("\xef\xbb\xbf{}\r\n\r\n  \nb\nc"), "1:{}|4:b|5:c|"));
  CHECK(trickles_as(span_of(""), ""));
  CHECK(trickles_as(span_of("\xff\xfe{"), "FAILED") && strstr(error.message, "UTF-16"));
}

static void spread_records_come_one_a_line(void) {
  CHECK(trickles_as(span_of("[\n {\n \"a\": \"}\\\"  \"\n },\n {}\n]\n"),
                    "2:{ \"a\": \"}\\\"  \" }|5:{}|"));
  CHECK(trickles_as(span_of("{\n\"a\":[1]\n}\n{\n}"), "1:{ \"a\":[1] }|4:{ }|"));
  CHECK(trickles_as(span_of("[{},{}][{}]"), "1:{}|2:{}|3:{}|"));
  CHECK(trickles_as(span_of("[{},"), "1:{}|FAILED") && strstr(error.message, "cut short"));
}

static void gzip_members_join_and_a_cut_is_seen(void) {
  Buffer packed = {0};
  add_gzip(&packed, span_of("a\nb"));
  add_gzip(&packed, span_of("c\n"));
  CHECK(trickles_as(buffer_span(&packed), "1:a|2:bc|"));
  packed.length--;
  CHECK(trickles_as(buffer_span(&packed), "1:a|2:bc|FAILED") && strstr(error.message, "cut short"));
  buffer_free(&packed);
}

enum { THREADS = 3 };

typedef struct {
  Span parsed[THREADS];
  Buffer applied;
} Copy;

static void keep_block(void *context, size_t thread, Span block) {
  ((Copy *)context)->parsed[thread] = block;
}

static ReadStatus append_block(void *context, size_t thread, Error *unused) {
  Copy *const copy = context;
  CHECK(copy->applied.length == 0 || span_ends_with(buffer_span(&copy->applied), "\n"));
  buffer_add(&copy->applied, copy->parsed[thread]);
  return READ_OK;
}

static void blocks_are_whole_lines_in_order(void) {
  Random random = random_stream(1, 0, 0);
  Buffer text = {0};
  for (int line = 0; line < 20000; line++)
    buffer_printf(&text, "\n%*d", (int)random_below(&random, line % 5000 ? 200 : 900000), line);
  Buffer packed = {0};
  add_gzip(&packed, buffer_span(&text));
  for (int zipped = 0; zipped < 2; zipped++) {
    store(buffer_span(zipped ? &packed : &text));
    Lines *const lines = lines_open(path, &error);
    Copy copy = {0};
    CHECK(blocks_run(lines, &(BlockWork){&copy, THREADS, keep_block, append_block}, &error));
    CHECK(span_equal(buffer_span(&copy.applied), buffer_span(&text)));
    buffer_free(&copy.applied);
    lines_close(lines);
  }
  buffer_free(&text);
  buffer_free(&packed);
}

int main(void) {
  RUN(line_ends_and_marks_make_no_difference);
  RUN(spread_records_come_one_a_line);
  RUN(gzip_members_join_and_a_cut_is_seen);
  RUN(blocks_are_whole_lines_in_order);
  return checks_done();
}
