#include "core/source.h"

#include "core/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

// Small enough for a core's own cache.
enum { READ_BYTES = 192 << 10 };

bool source_open(Source *source, const char *path, Error *error) {
  const bool is_stdin = strcmp(path, "-") == 0;
  *source = (Source){.name = is_stdin ? "<stdin>" : path};
  source->descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0)
    return FAIL(error, "%s: %s", source->name, strerror(errno));
  source->may_block = !S_ISREG(status.st_mode);
  return true;
}

void source_close(Source *source) {
  if (source->descriptor > STDIN_FILENO)
    close(source->descriptor);
  if (source->encoding == SOURCE_GZIP)
    inflateEnd(&source->zlib);
  buffer_free(&source->packed);
}

static ReadStatus fail_read(const Source *source, const char *cause, Error *error) {
  error_set(error, "%s: %s", source->name, cause);
  return READ_FAILED;
}

static ReadStatus read_raw(const Source *source, Buffer *bytes, bool wait, Error *error) {
  struct pollfd input = {.fd = source->descriptor, .events = POLLIN};
  while (source->may_block && poll(&input, 1, 0) <= 0) {
    if (!wait)
      return READ_WAITING;
    if (!output_await_input(source->descriptor, error))
      return READ_FAILED;
  }
  const ssize_t length = read(source->descriptor, buffer_room(bytes, READ_BYTES), READ_BYTES);
  if (length < 0)
    return errno == EINTR || errno == EAGAIN ? READ_OK : fail_read(source, strerror(errno), error);
  bytes->length += (size_t)length;
  return length ? READ_OK : READ_END;
}

static void feed_zlib(Source *source) {
  source->zlib.next_in = (Bytef *)source->packed.text;
  source->zlib.avail_in = (uInt)source->packed.length;
}

// With inflate, since gzread holds back a live pipe until its buffer is full.
static ReadStatus read_gzip(Source *source, Buffer *text, bool wait, Error *error) {
  z_stream *const zlib = &source->zlib;
  if (zlib->avail_in == 0 && !source->output_was_full) {
    source->packed.length = 0;
    const ReadStatus status = read_raw(source, &source->packed, wait, error);
    if (status == READ_END && source->inside_member)
      return fail_read(source, "the gzip data is cut short", error);
    if (status != READ_OK)
      return status;
    feed_zlib(source);
  }
  source->inside_member |= zlib->avail_in > 0;
  zlib->next_out = (Bytef *)buffer_room(text, READ_BYTES);
  zlib->avail_out = READ_BYTES;
  const int outcome = inflate(zlib, Z_NO_FLUSH);
  text->length += READ_BYTES - zlib->avail_out;
  source->output_was_full = zlib->avail_out == 0;
  if (outcome == Z_STREAM_END) {
    source->inside_member = false;
    inflateReset(zlib);
  } else if (outcome != Z_OK && outcome != Z_BUF_ERROR) {
    return fail_read(source, "the gzip data is damaged", error);
  }
  return READ_OK;
}

static ReadStatus read_first(Source *source, Buffer *text, bool wait, Error *error) {
  const size_t start = text->length;
  buffer_add(text, buffer_span(&source->packed));
  source->packed.length = 0;
  const ReadStatus status = read_raw(source, text, wait, error);
  const Span first = {text->text + start, text->length - start};
  const bool undecided = status != READ_END && (first.length == 0 || span_is(first, "\x1f"));
  if (!undecided && !span_starts_with(first, "\x1f\x8b")) {
    source->encoding = SOURCE_PLAIN;
    return status;
  }
  buffer_add(&source->packed, first);
  text->length = start;
  if (undecided)
    return status;
  if (inflateInit2(&source->zlib, MAX_WBITS + 16) != Z_OK)
    return fail_read(source, strerror(ENOMEM), error);
  source->encoding = SOURCE_GZIP;
  feed_zlib(source);
  return READ_OK;
}

ReadStatus source_read(Source *source, Buffer *text, bool wait, Error *error) {
  if (source->encoding == SOURCE_UNKNOWN)
    return read_first(source, text, wait, error);
  return source->encoding == SOURCE_GZIP ? read_gzip(source, text, wait, error)
                                         : read_raw(source, text, wait, error);
}
