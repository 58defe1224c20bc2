// Is the triangle acute? Answers each line with a line, so it also works with --persistent.
// It picks its few numbers out of the text; give an executor with richer input a JSON library.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const char *id;
  size_t id_length;
  double x[3], y[3];
} Job;

// Each colon follows a key. Those wanted here are all two letters long.
static Job read_job(const char *line) {
  Job job = {.id = "null", .id_length = strlen("null")};
  for (const char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
    if (colon - line < 4 || colon[-4] != '"')
      continue;
    const char letter = colon[-3], digit = colon[-2];
    if (letter == 'i' && digit == 'd') {
      job.id = colon + 1;
      job.id_length = strcspn(job.id, ",}");
    } else if ((letter == 'x' || letter == 'y') && digit >= '0' && digit <= '2') {
      (letter == 'x' ? job.x : job.y)[digit - '0'] = strtod(colon + 1, NULL);
    }
  }
  return job;
}

static double squared_side(const Job *job, int from, int to) {
  const double dx = job->x[to] - job->x[from], dy = job->y[to] - job->y[from];
  return dx * dx + dy * dy;
}

// Every angle is acute when the longest side is shorter than Pythagoras would have it.
static bool is_acute(const Job *job) {
  const double a = squared_side(job, 0, 1), b = squared_side(job, 1, 2),
               c = squared_side(job, 2, 0);
  return a < b + c && b < c + a && c < a + b;
}

static void answer(const char *line) {
  const Job job = read_job(line);
  fputs("{\"id\":", stdout);
  fwrite(job.id, 1, job.id_length, stdout);
  fputs(is_acute(&job) ? ",\"preds\":{\"acute\":true}}\n" : ",\"preds\":{\"acute\":false}}\n",
        stdout);
}

// Replies must be flushed before waiting for input. Flushing after each is simpler, and is right
// for jobs that take more than a few microseconds.
int main(void) {
  static char text[1 << 16];
  size_t length = 0;
  ssize_t count;
  while ((count = read(STDIN_FILENO, text + length, sizeof text - length)) > 0) {
    const char *const end = text + length + count;
    char *line = text;
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
      *newline = '\0';
      answer(line);
    }
    fflush(stdout);
    length = (size_t)(end - line);
    memmove(text, line, length);
  }
  return EXIT_SUCCESS;
}
