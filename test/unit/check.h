// Unit tests: each file is a program whose main calls RUN on its tests and returns checks_done().
#ifndef ROY_TEST_CHECK_H
#define ROY_TEST_CHECK_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static int tests_run, tests_failed, checks_failed;

// Counts a failure and goes on, so that one run shows the first few.
#define CHECKF(condition, ...)                                                                     \
  do {                                                                                             \
    if (!(condition) && checks_failed++ < 10) {                                                    \
      printf("# %s:%d: ", __FILE__, __LINE__);                                                     \
      printf(__VA_ARGS__);                                                                         \
      printf("\n");                                                                                \
    }                                                                                              \
  } while (0)

#define CHECK(condition) CHECKF(condition, "%s", #condition)

#define CHECK_NEAR(actual, expected, tolerance)                                                    \
  CHECKF(fabs((actual) - (expected)) <= (tolerance), "%s is %.17g, not %.17g", #actual,            \
         (double)(actual), (double)(expected))

// Leaves the test when the rest of it depends on the condition.
#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      CHECKF(false, "%s", #condition);                                                             \
      return;                                                                                      \
    }                                                                                              \
  } while (0)

static inline void run_test(void (*test)(void), const char *name) {
  checks_failed = 0;
  test();
  tests_failed += checks_failed > 0;
  printf("%s %d %s\n", checks_failed ? "not ok" : "ok", ++tests_run, name);
  fflush(stdout);
}

#define RUN(test) run_test(test, #test)

static inline int checks_done(void) {
  printf("1..%d\n", tests_run);
  return tests_failed > 0;
}

#endif
