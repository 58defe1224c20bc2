// Whatever experiment is accepted gives jobs that are JSON.
#include "../fuzz.h"
#include "roy-sample/job.h"

static void check_jobs(const JobForm *form) {
  Buffer line = {0};
  JsonParser *const parser = json_parser_new();
  Error error;
  for (uint64_t id = 0; id < 4; id++) {
    line.length = 0;
    job_add_line(form, id, &line);
    if (!json_parse(parser, buffer_span(&line), &error))
      abort();
  }
  json_parser_free(parser);
  buffer_free(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Experiments experiments = {0};
  JobForm form = {0};
  Error error;
  if (experiments_add_file(&experiments, fuzz_file(data, size), &error) &&
      job_form_build(&form, experiments.items, &(Overrides){0}, &(Campaign){1, 4, 0, 1}, &error))
    check_jobs(&form);
  job_form_free(&form);
  experiments_free(&experiments);
  return 0;
}
