#include "roy-exec/workdir.h"

#include <ctype.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void path_join(Buffer *text, const char *base, Span path) {
  text->length = 0;
  while (span_starts_with(path, "./"))
    path = (Span){path.text + 2, path.length - 2};
  if (span_is(path, "."))
    path.length = 0;
  if (!span_starts_with(path, "/")) {
    buffer_add_text(text, base);
    if (path.length && !span_ends_with(span_of(base), "/"))
      buffer_add_char(text, '/');
  }
  buffer_add(text, path);
}

char *workdir_open(const char *path, Error *error) {
  Buffer prefix = {0};
  int code = 0;
  for (Span rest = span_of(path); rest.length;) {
    buffer_add(&prefix, span_cut(&rest, '/'));
    buffer_add_char(&prefix, '/');
    if (mkdir(buffer_string(&prefix), 0777) < 0 && errno != EEXIST && code == 0)
      code = errno;
  }
  char *const absolute = realpath(buffer_string(&prefix), NULL);
  if (!absolute)
    error_set(error, "--workdir \"%s\": %s", path, strerror(code ? code : errno));
  buffer_free(&prefix);
  return absolute;
}

bool workdir_make(const char *root, Span label, Buffer *path, Error *error) {
  enum { LONGEST_LABEL = 160 };
  path->length = 0;
  buffer_printf(path, "%s/", root);
  // The end of the label has the id. Nothing in it may lead out of the root.
  for (size_t i = label.length > LONGEST_LABEL ? label.length - LONGEST_LABEL : 0; i < label.length;
       i++)
    buffer_add_char(path, (char)(isalnum((unsigned char)label.text[i]) || label.text[i] == '-'
                                     ? label.text[i]
                                     : '_'));
  const size_t stem = path->length;
  // An earlier run's results may name a folder that is there already.
  for (unsigned copy = 2; mkdir(buffer_string(path), 0777) < 0; copy++) {
    if (errno != EEXIST)
      return FAIL(error, "%s: %s", buffer_string(path), strerror(errno));
    path->length = stem;
    buffer_printf(path, ".%u", copy);
  }
  return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  remove(path);
  return 0;
}

bool workdir_remove(const char *path) {
  enum { OPEN_FOLDERS = 4 };
  nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  struct stat status;
  return lstat(path, &status) < 0;
}
