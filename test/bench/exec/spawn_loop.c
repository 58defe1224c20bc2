// spawn_loop COUNT PROGRAM: the limit for one process a job. No pipes, no timeout, no results.
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
    pid_t pid;
    int status;
    if (posix_spawn(&pid, argv[2], NULL, NULL, argv + 2, environ) != 0 ||
        waitpid(pid, &status, 0) < 0 || status != 0)
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
