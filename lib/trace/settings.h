// The options of every command that reads traces:
//
//   const Option options[] = {TRACE_OPTIONS(&trace), AREA_OPTIONS(&trace), ..., {0}};
//
// with `TraceSettings trace = trace_settings()` before, and trace_settings_check after parsing.
#ifndef ROY_TRACE_SETTINGS_H
#define ROY_TRACE_SETTINGS_H

#include "core/options.h"
#include "trace/point.h"

typedef enum { MISSING_ERROR = -1, MISSING_HOLD, MISSING_SKIP, MISSING_ZERO } Missing;
typedef enum { DECIMAL_UNKNOWN = -1, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

// The texts are borrowed, and NULL unless they were given.
typedef struct {
  const char *time;  // "" counts rows
  const char *split; // the column that names each row's trace; "" for none
  int missing;       // a Missing
  int decimal;       // a DecimalMark
  int dates;         // a DateOrder
  bool interleaved;
  uint64_t threads;

  const char *areas, *position, *voxel_size, *origin;
} TraceSettings;

TraceSettings trace_settings(void);
bool trace_settings_check(const TraceSettings *settings, Error *error);

// The columns that --pos names; an empty name is an axis that stays 0.
void trace_settings_axes(const TraceSettings *settings, Span names[AXES]);

typedef enum {
  TRACE_OPTION_TIME,
  TRACE_OPTION_SPLIT,
  TRACE_OPTION_INTERLEAVED,
  TRACE_OPTION_MISSING,
  TRACE_OPTION_DECIMAL,
  TRACE_OPTION_DATES,
  TRACE_OPTION_AREAS,
  TRACE_OPTION_POSITION,
  TRACE_OPTION_VOXEL_SIZE,
  TRACE_OPTION_ORIGIN
} TraceOption;

Option trace_option(TraceSettings *settings, TraceOption which);

// --time, --split, --interleaved, --missing, --decimal, --dates. Add option_jobs(&trace.threads).
#define TRACE_OPTIONS(settings)                                                                    \
  trace_option(settings, TRACE_OPTION_TIME), trace_option(settings, TRACE_OPTION_SPLIT),           \
      trace_option(settings, TRACE_OPTION_INTERLEAVED),                                            \
      trace_option(settings, TRACE_OPTION_MISSING), trace_option(settings, TRACE_OPTION_DECIMAL),  \
      trace_option(settings, TRACE_OPTION_DATES)

// -a/--areas, --pos, --voxel-size, --origin
#define AREA_OPTIONS(settings)                                                                     \
  trace_option(settings, TRACE_OPTION_AREAS), trace_option(settings, TRACE_OPTION_POSITION),       \
      trace_option(settings, TRACE_OPTION_VOXEL_SIZE), trace_option(settings, TRACE_OPTION_ORIGIN)

#endif
