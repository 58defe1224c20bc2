#include "campaign/dismissal.h"

#include "core/memory.h"
#include "core/progress.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const double ANSWER_SECONDS = 1e-3;

uint64_t dismissal_key(const RecordParts *parts) {
  const Json *const fields[] = {parts->experiment, parts->version, parts->spec, parts->campaign};
  uint64_t hashes[LENGTH(fields)];
  for (size_t i = 0; i < LENGTH(fields); i++)
    hashes[i] = fields[i] ? span_hash(fields[i]->text) : 0;
  return span_hash((Span){(const char *)hashes, sizeof hashes});
}

static struct flock lock_of(uint64_t key, short type) {
  return (struct flock){
      .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)(key >> 2), .l_len = 1};
}

// A lock on a file is somebody else's business.
static bool is_pipe(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
}

void dismissal_post(int descriptor, uint64_t key) {
  struct flock lock = lock_of(key, F_RDLCK);
  if (is_pipe(descriptor))
    fcntl(descriptor, F_SETLK, &lock);
}

static bool ask(uint64_t key) {
  struct flock lock = lock_of(key, F_WRLCK);
  return fcntl(STDOUT_FILENO, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && lock.l_len == 1 &&
         is_pipe(STDOUT_FILENO);
}

bool dismissal_is_posted(DismissalWatch *watch, uint64_t key) {
  const double now = clock_seconds();
  if (key != watch->key || now > watch->asked_at + ANSWER_SECONDS)
    *watch = (DismissalWatch){key, now, ask(key)};
  return watch->is_posted;
}
