#include "matching.h"

typedef enum { BY_GROUP, BY_VERSION, BY_EXPERIMENT, BY_SPEC, BY_FILE } Axis;

typedef ARRAY(Subject) Subjects;

static bool has_label(Subject subject, Axis axis, const Settings *settings, Side side) {
  const Series *const series = subject.series;
  const char *const label = settings->sides[side];
  const Span key = subject.key;
  if (axis == BY_FILE)
    return series->side == side;
  if (axis == BY_GROUP)
    return settings->by.count &&
           (span_is(key, label) ||
            (span_starts_with(key, "\"") && span_is((Span){key.text + 1, key.length - 2}, label)));
  const Label labels[] = {[BY_VERSION] = series->version,
                          [BY_EXPERIMENT] = series->experiment,
                          [BY_SPEC] = series->spec};
  return strcmp(labels[axis].plain, label) == 0;
}

static void gather(const Study *study, Axis axis, Side side, Subjects *subjects) {
  subjects->count = 0;
  for (size_t i = 0; i < study->series.count; i++)
    for (size_t group = 0; group < study->series.items[i].groups.count; group++) {
      const Subject subject = subject_at(&study->series.items[i], group);
      if (has_label(subject, axis, study->settings, side))
        PUSH(*subjects, subject);
    }
}

// Takes the first axis on which both names occur.
static bool choose_axis(const Study *study, Subjects sides[2], Axis *axis, Error *error) {
  const Settings *const settings = study->settings;
  bool found_before = false;
  const Axis last = settings->sides_are_files ? BY_FILE : BY_SPEC;
  for (Axis trial = settings->sides_are_files ? BY_FILE : BY_GROUP; trial <= last; trial++) {
    gather(study, trial, SIDE_BEFORE, &sides[SIDE_BEFORE]);
    gather(study, trial, SIDE_AFTER, &sides[SIDE_AFTER]);
    *axis = trial;
    if (sides[SIDE_BEFORE].count && sides[SIDE_AFTER].count)
      return true;
    found_before |= sides[SIDE_BEFORE].count > 0;
  }
  const char *const lacking = settings->sides[found_before ? SIDE_AFTER : SIDE_BEFORE];
  if (settings->sides_are_files)
    return FAIL(error, "--compare: %s has no results", lacking);
  return FAIL(error, "--compare: \"%s\" is not a file, nor a version, experiment or group here",
              lacking);
}

static bool one_experiment(const Subjects *subjects) {
  for (size_t i = 1; i < subjects->count; i++)
    if (strcmp(subjects->items[i].series->experiment.json,
               subjects->items[0].series->experiment.json) != 0)
      return false;
  return true;
}

typedef struct {
  Axis axis;
  bool any_name; // the experiments' names may differ
} Likeness;

// How much two groups differ apart from the axis; negative if they cannot be compared.
static int distance(Subject a, Subject b, Likeness likeness) {
  if (likeness.axis == BY_GROUP)
    return a.series == b.series ? 0 : -1;
  if (!span_equal(a.key, b.key) ||
      (!likeness.any_name && strcmp(a.series->experiment.json, b.series->experiment.json) != 0))
    return -1;
  return (strcmp(a.series->version.json, b.series->version.json) != 0) +
         (strcmp(a.series->spec.json, b.series->spec.json) != 0);
}

// The one nearest candidate, or NULL if none can be compared. Fails on a tie.
static bool find_nearest(Subject subject, const Subjects *candidates, Likeness likeness,
                         const Subject **nearest, Error *error) {
  int least = 0;
  bool tied = false;
  *nearest = NULL;
  for (size_t i = 0; i < candidates->count; i++) {
    const int apart = distance(subject, candidates->items[i], likeness);
    if (apart < 0 || (*nearest && apart > least))
      continue;
    tied = *nearest && apart == least;
    least = apart;
    *nearest = &candidates->items[i];
  }
  return !tied || FAIL(error,
                       "--compare: one side has several versions or input specifications of "
                       "experiment %s; keep one",
                       subject.series->experiment.json);
}

static bool match_sides(const Subjects sides[2], Axis axis, Matches *matches, Error *error) {
  const bool lone_files = axis == BY_FILE && one_experiment(&sides[0]) && one_experiment(&sides[1]);
  const Likeness likeness = {axis, axis == BY_EXPERIMENT || lone_files};
  for (size_t i = 0; i < sides[SIDE_BEFORE].count; i++) {
    const Subject *const before = &sides[SIDE_BEFORE].items[i];
    const Subject *after = NULL, *back = NULL;
    if (!find_nearest(*before, &sides[SIDE_AFTER], likeness, &after, error) ||
        (after && !find_nearest(*after, &sides[SIDE_BEFORE], likeness, &back, error)))
      return false;
    if (after && back == before)
      PUSH(matches->found, (Match){{*before, *after}});
  }
  matches->unmatched = sides[0].count + sides[1].count - 2 * matches->found.count;
  return matches->found.count ||
         FAIL(error, "--compare: the two sides have no experiment or group in common");
}

bool matches_find(const Study *study, Matches *matches, Error *error) {
  Subjects sides[2] = {{0}, {0}};
  Axis axis = BY_FILE;
  const bool succeeded =
      choose_axis(study, sides, &axis, error) && match_sides(sides, axis, matches, error);
  free(sides[SIDE_BEFORE].items);
  free(sides[SIDE_AFTER].items);
  return succeeded;
}
