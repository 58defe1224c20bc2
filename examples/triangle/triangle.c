// Is the triangle acute? Answers each line with a line, so it also works with --persistent.
// It picks its few numbers out of the text; give an executor with richer input a JSON library.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *value_after(const char *line, const char *key) {
  const char *const found = strstr(line, key);
  if (!found) {
    fprintf(stderr, "the job has no %s\n", key);
    exit(EXIT_FAILURE);
  }
  return found + strlen(key);
}

static double number_after(const char *line, const char *key) {
  return strtod(value_after(line, key), NULL);
}

static double squared_length(double dx, double dy) { return dx * dx + dy * dy; }

// Every angle is acute when the longest side is shorter than Pythagoras would have it.
static bool is_acute(const char *sample) {
  const double x0 = number_after(sample, "\"x0\":"), y0 = number_after(sample, "\"y0\":");
  const double x1 = number_after(sample, "\"x1\":"), y1 = number_after(sample, "\"y1\":");
  const double x2 = number_after(sample, "\"x2\":"), y2 = number_after(sample, "\"y2\":");
  const double a = squared_length(x1 - x0, y1 - y0);
  const double b = squared_length(x2 - x1, y2 - y1);
  const double c = squared_length(x0 - x2, y0 - y2);
  return a < b + c && b < c + a && c < a + b;
}

int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin) && strchr(line, '{')) {
    const unsigned long long id = strtoull(value_after(line, "\"id\":"), NULL, 10);
    const bool acute = is_acute(value_after(line, "\"sample\":"));
    printf("{\"id\":%llu,\"preds\":{\"acute\":%s}}\n", id, acute ? "true" : "false");
    fflush(stdout);
  }
  return EXIT_SUCCESS;
}
