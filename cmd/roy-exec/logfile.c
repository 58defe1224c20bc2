#include "roy-exec/logfile.h"

#include "core/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FLAGS = O_RDWR | O_APPEND | O_CLOEXEC, COPY_BYTES = 1 << 20 };

static bool fail_on(const Logfile *file, Error *error) {
  return FAIL(error, "%s: %s", file->path, strerror(errno));
}

bool logfile_open(Logfile *file, const char *path, Error *error) {
  *file = (Logfile){.path = span_copy(span_of(path)), .descriptor = open(path, FLAGS)};
  struct stat status;
  if (file->descriptor < 0)
    return errno == ENOENT || fail_on(file, error);
  return (fstat(file->descriptor, &status) == 0 && S_ISREG(status.st_mode)) ||
         FAIL(error, "%s: not a regular file, so results cannot be kept in it", path);
}

static bool create(Logfile *file, mode_t mode, Error *error) {
  if (file->descriptor < 0)
    file->descriptor = open(file->path, FLAGS | O_CREAT, mode);
  return file->descriptor >= 0 || fail_on(file, error);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// A run that was killed a moment ago may take a little while to let go.
static int lock(int descriptor) {
  enum { TRIES = 20, PAUSE_MICROSECONDS = 10000 };
  for (int i = 0; i < TRIES; i++) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
      return 0;
    if (errno != EWOULDBLOCK)
      return errno;
    usleep(PAUSE_MICROSECONDS);
  }
  return EWOULDBLOCK;
}

bool logfile_open_locked(Logfile *file, const char *path, bool *is_new, Error *error) {
  if (!logfile_open(file, path, error))
    return false;
  *is_new = file->descriptor < 0;
  if (!create(file, 0666, error))
    return false;
  const int code = lock(file->descriptor);
  if (code && code != EWOULDBLOCK)
    return FAIL(error, "%s: cannot lock it: %s", path, strerror(code));
  struct stat held, named, output;
  if (code || fstat(file->descriptor, &held) < 0 || stat(path, &named) < 0 ||
      !is_same_file(&held, &named))
    return FAIL(error, "%s: another run holds it", path);
  file->mode = held.st_mode & 0777;
  if (fstat(STDOUT_FILENO, &output) == 0 && is_same_file(&held, &output))
    return FAIL(error, "%s: it is standard output too, and would get every result twice", path);
  return true;
}

bool logfile_read(const Logfile *file, Extent extent, Buffer *text, Error *error) {
  text->length = 0;
  const ssize_t count = pread(file->descriptor, buffer_room(text, extent.length), extent.length,
                              (off_t)extent.offset);
  if (count < 0)
    return fail_on(file, error);
  text->length = (size_t)count;
  return text->length == extent.length || FAIL(error, "%s: it shrank while in use", file->path);
}

bool logfile_mend(Logfile *file, Error *error) {
  if (file->is_torn && ftruncate(file->descriptor, (off_t)file->size) < 0)
    return fail_on(file, error);
  file->is_torn = false;
  if (file->lacks_newline && !write_all(file->descriptor, span_of("\n"), file->path, error))
    return false;
  file->size += file->lacks_newline;
  file->lacks_newline = false;
  return true;
}

static void keep_whole_lines(Logfile *file, Span lines) {
  const off_t end = lseek(file->descriptor, 0, SEEK_END);
  const size_t written = end > (off_t)file->size ? (size_t)end - file->size : 0;
  const char *const last = memrchr(lines.text, '\n', written < lines.length ? written : 0);
  file->size += last ? (size_t)(last + 1 - lines.text) : 0;
  file->is_torn = ftruncate(file->descriptor, (off_t)file->size) < 0;
}

bool logfile_append(Logfile *file, Span lines, Error *error) {
  if (lines.length == 0)
    return true;
  if (!create(file, file->mode, error) || !logfile_mend(file, error))
    return false;
  if (!write_all(file->descriptor, lines, file->path, error)) {
    keep_whole_lines(file, lines);
    return false;
  }
  file->size += lines.length;
  return true;
}

bool logfile_sync(const Logfile *file, Error *error) {
  return fdatasync(file->descriptor) == 0 || errno == EINVAL || fail_on(file, error);
}

static bool copy_range(Logfile *to, const Logfile *from, uint64_t start, uint64_t end,
                       Error *error) {
  Buffer text = {0};
  bool copied = true;
  for (; copied && start < end; start += COPY_BYTES) {
    const Extent extent = {start, (uint32_t)(end - start < COPY_BYTES ? end - start : COPY_BYTES)};
    copied =
        logfile_read(from, extent, &text, error) && logfile_append(to, buffer_span(&text), error);
  }
  buffer_free(&text);
  return copied;
}

static int compare_offsets(const void *left, const void *right) {
  const Replacement *const a = left, *const b = right;
  return (a->old.offset > b->old.offset) - (a->old.offset < b->old.offset);
}

static bool copy_with(Logfile *copy, const Logfile *file, const Logfile *source,
                      const Replacement *list, size_t count, Error *error) {
  uint64_t done = 0;
  for (const Replacement *item = list; item < list + count; item++) {
    if (item->old.offset < done)
      continue; // the input had this job twice
    if (!copy_range(copy, file, done, item->old.offset, error) ||
        !copy_range(copy, source, item->fresh.offset, item->fresh.offset + item->fresh.length,
                    error))
      return false;
    done = item->old.offset + item->old.length;
  }
  return copy_range(copy, file, done, file->size, error) && logfile_sync(copy, error);
}

bool logfile_replace(Logfile *file, const Logfile *source, Replacement *list, size_t count,
                     Error *error) {
  char *const target = realpath(file->path, NULL); // so that a link stays a link
  if (!target)
    return fail_on(file, error);
  Buffer name = {0};
  buffer_printf(&name, "%s.XXXXXX", target);
  Logfile copy = {.descriptor = mkostemp(buffer_string(&name), O_CLOEXEC), .path = name.text};
  qsort(list, count, sizeof *list, compare_offsets);
  const bool replaced =
      ((copy.descriptor >= 0 && fchmod(copy.descriptor, file->mode) == 0) ||
       fail_on(&copy, error)) &&
      copy_with(&copy, file, source, list, count, error) &&
      ((lock(copy.descriptor) == 0 && rename(copy.path, target) == 0) || fail_on(file, error));
  if (replaced) {
    close(file->descriptor);
    file->descriptor = copy.descriptor;
    copy.descriptor = -1;
  }
  logfile_remove(&copy);
  logfile_close(&copy);
  free(target);
  return replaced;
}

void logfile_remove(Logfile *file) {
  if (file->descriptor >= 0) {
    unlink(file->path);
    close(file->descriptor);
  }
  file->descriptor = -1;
}

void logfile_close(Logfile *file) {
  if (file->path && file->descriptor >= 0)
    close(file->descriptor);
  free(file->path);
}
