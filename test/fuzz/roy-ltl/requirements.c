// A formula file, judged on a small trace. Its size picks the options.
#include "../fuzz.h"
#include "core/output.h"
#include "core/records.h"
#include "roy-ltl/run.h"

static const char rows[] = "t,x,y,z,p,q,mode,hope,fear,temperature,heating\n"
                           "0,1,0,0,1,0,auto,0.1,0,19,no\n"
                           "0,2,0,1,0,0,auto,0.2,1,20,yes\n"
                           "0.5,2,0,2,0,1,off,0.2,0,inf,yes\n"
                           "7,-1,0,3,1,1,1,0,0,18,no\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static char trace[32];
  Error error = {0};
  if (!trace[0]) {
    snprintf(trace, sizeof trace, "/dev/fd/%d", memfd_create("trace", 0));
    file_write(trace, span_of(rows), &error);
  }
  const char *formulas = fuzz_file(data, size), *traces = trace;
  const LtlSettings settings = {.operands = {&traces, 1},
                                .formula_files = {&formulas, 1},
                                .trace = trace_settings(),
                                .suite = size & 1,
                                .robustness = size & 2,
                                .follow = size & 4,
                                .signal = size & 8,
                                .examples = 1,
                                .format = (int)(size % 3)};
  ltl_run(&settings, &(Verdicts){0}, &error);
  output_flush(&error);
  return 0;
}
