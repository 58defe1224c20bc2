#include "../fuzz.h"
#include "roy-mcti/witness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Task task = {0};
  Schedule schedule = {0};
  Buffer witness = {0};
  Error error;
  if (task_read(&task, fuzz_file(data, size), &error) && schedule_solve(&schedule, &task, &error))
    for (uint32_t i = 1; i < task.transitions.count; i++) {
      const Date date = dates_meet(schedule_of_transition(&schedule, i - 1),
                                   schedule_of_transition(&schedule, i));
      if (date != NEVER)
        witness_put(&witness, NULL, &schedule, i, date);
    }
  buffer_free(&witness);
  schedule_free(&schedule);
  task_free(&task);
  return 0;
}
