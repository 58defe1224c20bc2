// Brings verdicts and the traces that they are about together.
#include "roy-plot/views/traces.h"

#include <sys/stat.h>

static bool read_named(Traces *traces, const Choices *choices, Span name, Error *error) {
  const Json path = {.text = name, .size = 1, .type = JSON_STRING};
  if (span_is(name, "-"))
    error_set(error, "roy-ltl read its trace from standard input");
  else if (tracks_add_value(&traces->tracks, choices, &path, name.text, error))
    return true;
  error_append(error, "; give roy-plot the traces as well as the verdicts");
  return false;
}

// When there are too many, those with violations come first.
static bool read_judged(Traces *traces, const Choices *choices, Error *error) {
  const Names *const judged = &traces->judged;
  Names chosen = {0};
  for (size_t i = 0; judged->count > MOST_TRACKS && i < traces->violations.count; i++)
    if (chosen.count < MOST_TRACKS)
      names_add(&chosen, judged->items[traces->violations.items[i].trace]);
  for (size_t i = 0; i < judged->count && chosen.count < MOST_TRACKS; i++)
    names_add(&chosen, judged->items[i]);
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < chosen.count; i++)
    succeeded = read_named(traces, choices, chosen.items[i], error);
  traces->left_out += judged->count - chosen.count;
  names_free(&chosen);
  return succeeded;
}

static size_t find_same_file(const Names *judged, const char *path) {
  struct stat wanted;
  struct stat other;
  if (stat(path, &wanted) != 0)
    return NAME_ABSENT;
  for (size_t i = 0; i < judged->count; i++)
    if (stat(judged->items[i].text, &other) == 0 && other.st_dev == wanted.st_dev &&
        other.st_ino == wanted.st_ino)
      return i;
  return NAME_ABSENT;
}

// The two commands may know one trace by different paths, or as standard input.
static size_t find_verdicts(const Traces *traces, const char *name) {
  const Names *const judged = &traces->judged;
  const size_t exact = names_find(judged, span_of(name));
  if (exact != NAME_ABSENT)
    return exact;
  if (judged->count == 1 && traces->tracks.count == 1 &&
      (span_is(judged->items[0], "-") || strcmp(name, "-") == 0))
    return 0;
  return find_same_file(judged, name);
}

bool traces_match(Traces *traces, const Choices *choices, Error *error) {
  if (traces->tracks.count == 0 && !read_judged(traces, choices, error))
    return false;
  bool any = false;
  for (size_t i = 0; i < traces->tracks.items.count; i++) {
    Track *const track = traces->tracks.items.items[i];
    track->judged = find_verdicts(traces, track->name);
    any |= track->judged != NAME_ABSENT;
  }
  return any || traces->judged.count == 0 || traces->tracks.count > MOST_TRACKS ||
         FAIL(error, "the verdicts are about other traces, such as \"%s\"",
              traces->judged.items[0].text);
}
