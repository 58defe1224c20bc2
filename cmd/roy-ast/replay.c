#include "replay.h"

#include "core/lines.h"
#include "core/output.h"
#include "proc/interrupt.h"
#include "rows.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
  Runner *runner;
  Verdicts *verdicts;
  JsonParser *parser;
  Rows rows;
  Episode episode;
  uint64_t paths;
} Replay;

// A path may be replayed on another simulator on purpose, so a difference is only reported, once it
// is known not to be the simulator's own fault.
static void compare_outcome(Replay *replay, const Json *record, const Lines *lines) {
  const Episode *const episode = &replay->episode;
  const Json *const event = json_get(record, "event");
  const bool had_event = json_is_boolean(event) ? event->type == JSON_TRUE : episode->event;
  double reward = episode->reward;
  json_number(json_get(record, "reward"), &reward);
  const bool same = reward == episode->reward && had_event == episode->event;
  verdicts_add(replay->verdicts, same ? VERDICT_TRUE : VERDICT_FALSE);
  if (same || !runner_check(replay->runner, episode, 1))
    return;
  report("%s:%" PRIu64 ": the path had reward %.17g %s the event, and now has %.17g %s it",
         lines_name(lines), lines_number(lines), reward, had_event ? "with" : "without",
         episode->reward, episode->event ? "with" : "without");
}

static bool read_seeds(const Json *record, Seeds *seeds, Error *error) {
  const Json *const list = json_get(record, "seeds");
  if (!json_is(list, JSON_ARRAY))
    return FAIL(error, "the path's \"seeds\" is %s, not an array", json_type_name(list));
  if (!list->count || list->count > MAX_EPISODE_STEPS)
    return FAIL(error, "a path has from 1 to %d seeds, not %u", MAX_EPISODE_STEPS, list->count);
  seeds->count = 0;
  JSON_EACH(item, list) {
    uint64_t seed;
    if (!json_unsigned(item, &seed) || seed >> SEED_BITS)
      return FAIL(error, "seed %zu is not a whole number from 0 to 2^31 - 1", seeds->count + 1);
    PUSH(*seeds, (uint32_t)seed);
  }
  return true;
}

static bool write_traces(Replay *replay, Error *error) {
  char name[48];
  snprintf(name, sizeof name, "path%" PRIu64, replay->paths);
  if (!rows_write(&replay->rows, name, &replay->episode, FIRST, error))
    return false;
  snprintf(name, sizeof name, "path%" PRIu64 "-against", replay->paths);
  return !replay->runner->simulators[SECOND] ||
         rows_write(&replay->rows, name, &replay->episode, SECOND, error);
}

static bool replay_line(Replay *replay, const Lines *lines, Span line, Error *error) {
  const Json *const record = json_parse(replay->parser, line, error);
  if (!record)
    return false;
  if (record->type != JSON_OBJECT)
    return FAIL(error, "expected a path record, not %s", json_type_name(record));
  const Json *const kind = json_get(record, "kind");
  if (kind && !span_is(json_string(kind), "path") && !json_get(record, "seeds"))
    return true;
  Episode *const episode = &replay->episode;
  if (!read_seeds(record, &episode->seeds, error))
    return false;
  episode->limit = episode->seeds.count;
  replay->paths++;
  if (!runner_run(replay->runner, episode, 1))
    return replay->runner->stop != STOP_BUDGET || FAIL(error, "the budget ends before this path");
  compare_outcome(replay, record, lines);
  return replay->runner->stop >= STOP_FAULT || write_traces(replay, error);
}

// As lines_next, but a signal ends the input.
static ReadStatus await_line(Lines *lines, Span *line, Error *error) {
  ReadStatus status;
  while ((status = lines_next_ready(lines, line, error)) == READ_WAITING) {
    if (!output_flush(error) || !output_check_reader(error))
      return READ_FAILED;
    if (interrupt_signal())
      return READ_END;
    struct pollfd waits[] = {{lines_descriptor(lines), POLLIN, 0},
                             {interrupt_descriptor(), POLLIN, 0},
                             {STDOUT_FILENO, 0, 0}};
    poll(waits, LENGTH(waits), -1);
  }
  return status;
}

static bool replay_file(Replay *replay, const char *path, Error *error) {
  Lines *const lines = lines_open_records(path, error);
  if (!lines)
    return false;
  ReadStatus status = READ_OK;
  Span line;
  while (status == READ_OK && !replay->runner->stop &&
         (status = await_line(lines, &line, error)) == READ_OK)
    if (!replay_line(replay, lines, line, error)) {
      error_locate(error, lines_name(lines), lines_number(lines));
      status = READ_FAILED;
    }
  lines_close(lines);
  return status != READ_FAILED;
}

bool replay_files(Runner *runner, const Texts *files, Format format, Verdicts *verdicts,
                  Error *error) {
  Replay replay = {.runner = runner,
                   .verdicts = verdicts,
                   .parser = json_parser_new(),
                   .rows = rows_start(format)};
  bool replayed = true;
  for (size_t i = 0; replayed && !runner->stop && i < files->count; i++)
    replayed = replay_file(&replay, files->items[i], error);
  if (replayed && !replay.paths && !interrupt_signal())
    replayed = FAIL(error, "no path records to replay");
  json_parser_free(replay.parser);
  rows_free(&replay.rows);
  episode_free(&replay.episode);
  return replayed;
}
