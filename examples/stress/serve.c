// Linked with the functions of roy/simulator.h, this makes a program that speaks the line protocol.
// It reads only requests as roy-ast writes them.
#include <float.h>
#include <roy/simulator.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma weak roy_configure
#pragma weak roy_state

static void write_text(const char *text) {
  while (*text)
    putchar_unlocked(*text++);
}

// printf would take several times as long as all the rest. For numbers of everyday size, a long
// double gives the digits that it takes to read them back exactly.
static void write_number(double number) {
  if (!(fabs(number) > 1e-3 && fabs(number) < 1e9) || LDBL_MANT_DIG < 64) {
    printf(isfinite(number) ? "%.17g" : "\"%g\"", isnan(number) ? NAN : number);
    return;
  }
  int exponent = 9;
  long double scale = 1e9L;
  for (; fabs(number) * scale < 1e17L; exponent++)
    scale *= 10;
  char text[32] = {[27] = 'e', '-', (char)('0' + exponent / 10), (char)('0' + exponent % 10)};
  char *start = text + 27;
  for (uint64_t digits = (uint64_t)llrintl(fabs(number) * scale); digits; digits /= 10)
    *--start = (char)('0' + digits % 10);
  if (number < 0)
    *--start = '-';
  write_text(start);
}

static void write_step(RoyStep step, bool trace) {
  write_text(step.event ? "{\"event\":true,\"logprob\":" : "{\"event\":false,\"logprob\":");
  write_number(step.logprob);
  if (!isnan(step.dist)) {
    write_text(",\"dist\":");
    write_number(step.dist);
  }
  if (trace && roy_state)
    printf(",\"state\":%s", roy_state());
  write_text("}");
}

// `next` is at the bracket that opens the seeds.
static void run_episode(char *next, bool trace) {
  roy_initialize();
  for (bool event = false; *next && *next != ']' && !event && !roy_is_terminal();) {
    if (*next == ',')
      write_text(",");
    const RoyStep step = roy_update((uint32_t)strtoul(next + 1, &next, 10));
    write_step(step, trace);
    event = step.event;
  }
}

static bool answer(char *request) {
  const char *const id = strstr(request, "\"id\":");
  char *const seeds = strchr(request, '[');
  if (!seeds)
    return false;
  putchar('{');
  if (id)
    printf("\"id\":%llu,", strtoull(id + strlen("\"id\":"), NULL, 10));
  printf("\"steps\":[");
  run_episode(seeds, strstr(request, "\"trace\":true"));
  printf("]}\n");
  return fflush(stdout) == 0;
}

int main(int argc, char **argv) {
  if (roy_configure ? !roy_configure(argc, argv) : argc > 1) {
    fprintf(stderr, "%s: bad arguments\n", argv[0]);
    return 2;
  }
  char *request = NULL;
  size_t size = 0;
  bool going = true;
  while (going && getline(&request, &size, stdin) > 0)
    going = answer(request);
  free(request);
  return !going;
}
