#include "proc/replies.h"

#include "proc/prefetch.h"

// A reply is added to what the answer holds already.
static void prefetch_answer(const Batch *batch) {
  if (batch->answered + PREFETCH_TASKS >= batch->count)
    return;
  const Buffer *const answer = &batch->tasks[batch->answered + PREFETCH_TASKS]->answer;
  if (answer->length)
    prefetch(answer->text + answer->length - 1, answer->capacity - answer->length);
}

static LineVerdict read_reply(Batch *batch, Span line, Error *problem) {
  if (batch->answered == batch->count) {
    error_set(problem, SURPLUS_LINE);
    return LINE_BAD;
  }
  prefetch_answer(batch);
  Task *const task = batch->tasks[batch->answered];
  const Json *const reply = json_parse(batch->parser, line, problem);
  if (!json_is(reply, JSON_OBJECT)) {
    if (reply)
      error_set(problem, "it is %s", json_type_name(reply));
    error_prefix(problem, "wrote a line that is not a JSON object: ");
    return LINE_BAD;
  }
  const Json *const id = json_get(reply, "id");
  const bool echoed = id && id->type != JSON_NULL && task->id != TASK_NO_ID;
  if (echoed && !task_matches_id(task, id, problem))
    return LINE_MISPLACED;
  if (!batch->settings->accept(batch->settings->context, batch->slot, task, reply, problem))
    return LINE_BAD;
  batch->last_echoed = echoed;
  batch->only_echoes &= echoed;
  if (batch->only_echoes)
    batch->confirmed = batch->answered;
  batch->answered++;
  return LINE_GOOD;
}

LineVerdict replies_read(Batch *batch, Error *problem) {
  Buffer *const out = &batch->worker->out;
  LineVerdict verdict = LINE_GOOD;
  size_t start = 0;
  while (verdict == LINE_GOOD && batch->scanned < out->length) {
    const char *const end = memchr(out->text + batch->scanned, '\n', out->length - batch->scanned);
    batch->scanned = end ? (size_t)(end + 1 - out->text) : out->length;
    if (batch->scanned - start > MAX_REPLY_BYTES) {
      error_set(problem, "wrote a line of more than %d MiB", MAX_REPLY_BYTES >> 20);
      verdict = LINE_BAD;
    } else if (end) {
      const Span line = span_trim((Span){out->text + start, batch->scanned - start});
      verdict = line.length ? read_reply(batch, line, problem) : LINE_GOOD;
      start = verdict == LINE_GOOD ? batch->scanned : start;
    }
  }
  if (start)
    buffer_drop_front(out, start);
  batch->scanned -= start;
  batch->reply_bytes += start;
  return verdict;
}
