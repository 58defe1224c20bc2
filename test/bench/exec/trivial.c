// The least that an executor can do: the same reply to each line.
#include <stdio.h>

int main(void) {
  char line[4096];
  while (fgets(line, sizeof line, stdin)) {
    puts("{\"preds\":{\"ok\":true}}");
    fflush(stdout);
  }
  return 0;
}
