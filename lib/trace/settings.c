#include "trace/settings.h"

#include "core/threads.h"
#include "trace/time.h"

TraceSettings trace_settings(void) {
  return (TraceSettings){.missing = MISSING_ERROR,
                         .decimal = DECIMAL_UNKNOWN,
                         .dates = DATES_UNKNOWN,
                         .threads = processors_available()};
}

void trace_settings_axes(const TraceSettings *settings, Span names[AXES]) {
  Span rest = span_of(settings->position ? settings->position : "");
  for (int axis = 0; axis < AXES; axis++)
    names[axis] = span_trim(span_cut(&rest, ','));
}

bool trace_settings_check(const TraceSettings *settings, Error *error) {
  if (!settings->position)
    return true;
  size_t commas = 0;
  for (const char *c = settings->position; *c; c++)
    commas += *c == ',';
  Span names[AXES];
  trace_settings_axes(settings, names);
  if (commas != AXES - 1 || !(names[AXIS_X].length + names[AXIS_Y].length + names[AXIS_Z].length))
    return FAIL(error,
                "--pos takes three columns X,Y,Z, not \"%s\"; Y is height, and an empty one is 0, "
                "as in --pos x,,y",
                settings->position);
  return true;
}

Option trace_option(TraceSettings *settings, TraceOption which) {
  static const char *const missing[] = {"hold", "skip", "zero", NULL};
  static const char *const marks[] = {"point", "comma", NULL};
  static const char *const orders[] = {"dmy", "mdy", NULL};
  const Option options[] = {
      [TRACE_OPTION_TIME] = {"time", 0, "COL", "the time column (time, or t); '' counts rows",
                             .text = &settings->time},
      [TRACE_OPTION_SPLIT] = {"split", 0, "COL",
                              "the column that names each row's trace (trace); '' for none",
                              .text = &settings->split},
      [TRACE_OPTION_INTERLEAVED] = {"interleaved", 0, NULL,
                                    "keep every trace open until the input ends",
                                    .flag = &settings->interleaved},
      [TRACE_OPTION_MISSING] = {"missing", 0, "HOW",
                                "hold, skip or zero an empty or unreadable cell",
                                .choice = &settings->missing, .choices = missing},
      [TRACE_OPTION_DECIMAL] = {"decimal", 0, "MARK",
                                "the decimal mark in CSV files: point or comma",
                                .choice = &settings->decimal, .choices = marks},
      [TRACE_OPTION_DATES] = {"dates", 0, "ORDER", "read a date such as 01/02/2024 as dmy or mdy",
                              .choice = &settings->dates, .choices = orders},
      [TRACE_OPTION_AREAS] = {"areas", 'a', "FILE", "read named areas from this JSON file",
                              .text = &settings->areas},
      [TRACE_OPTION_POSITION] = {"pos", 0, "X,Y,Z",
                                 "the position columns; Y is height, and an empty one is 0",
                                 .text = &settings->position},
      [TRACE_OPTION_VOXEL_SIZE] = {"voxel-size", 0, "SIZE", "a voxel's side, or X,Y,Z sides (1)",
                                   .text = &settings->voxel_size},
      [TRACE_OPTION_ORIGIN] = {"origin", 0, "X,Y,Z", "a corner of the voxel grid (0,0,0)",
                               .text = &settings->origin},
  };
  return options[which];
}
