#include "roy-check/default_memory.h"

#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

// What follows the prefix on the file's first line that has it; empty if there is none.
static Span read_field(const char *path, const char *prefix, char *line, int size) {
  FILE *const file = fopen(path, "re");
  Span field = span_of("");
  while (file && field.length == 0 && fgets(line, size, file))
    if (span_starts_with(span_of(line), prefix))
      field = span_trim(span_of(line + strlen(prefix)));
  if (file)
    fclose(file);
  return field;
}

static double read_number(const char *path, const char *prefix) {
  char line[256];
  Span field = read_field(path, prefix, line, sizeof line);
  double number;
  return number_parse(span_cut(&field, ' '), &number) ? number : INFINITY;
}

// A batch system's or a container's limit may be on any group above this process's own.
static double group_limit(void) {
  char line[1024], path[1100];
  Span group = read_field("/proc/self/cgroup", "0::", line, sizeof line);
  double limit = read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "");
  for (;;) {
    snprintf(path, sizeof path, "/sys/fs/cgroup%.*s/memory.max", SPAN_ARGS(group));
    limit = fmin(limit, read_number(path, ""));
    const char *const slash = memrchr(group.text, '/', group.length);
    if (!slash)
      return limit;
    group.length = (size_t)(slash - group.text);
  }
}

// Stores reserve several times the address space that they use.
static double address_limit(void) {
  struct rlimit space, data;
  if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
    return INFINITY;
  return fmin((double)space.rlim_cur, (double)data.rlim_cur) / 4;
}

size_t default_memory(void) {
  const double available = 1024 * read_number("/proc/meminfo", "MemAvailable:");
  return (size_t)(fmin(isinf(available) ? 4e9 : available, fmin(group_limit(), address_limit())) /
                  2);
}
