#include "roy-exec/status.h"

#include "core/json_write.h"
#include "core/names.h"
#include "roy-exec/secrets.h"
#include "roy-exec/workdir.h"

#include <unistd.h>

// The result wraps the reply in three more objects, and must still be readable.
enum { MOST_REPLY_DEPTH = JSON_MAX_DEPTH - 12 };

static Buffer *begin_status(Task *task, bool errored) {
  job_of(task)->errored = errored;
  task->answer.length = job_of(task)->head_length;
  buffer_add(&task->answer, errored ? span_of(",\"status\":{\"Error\":{")
                                    : span_of(",\"status\":{\"Complete\":{\"output\":{"));
  return &task->answer;
}

static void end_complete(Task *task, const Json *replicate) {
  Buffer *const out = &task->answer;
  if (!replicate && task->outcome.err.length == 0) { // the usual ending, in one piece
    buffer_add_text(out, ",\"replicate\":null},\"stderr\":\"\"}}");
    return;
  }
  put_json(out, "replicate", replicate);
  end_object(out);
  put_captured(out, "stderr", &task->outcome.err, &task->program->variables);
  buffer_add_text(out, "}}");
}

bool status_keeps_folder(const Job *job, Keep keep) {
  return keep == KEEP_ALL || (keep == KEEP_FAILED && (job->errored || !job->all_true));
}

// A name may be meant from the job's own folder or from the one that it ran in.
static void put_trace(Buffer *out, const Job *job, Span name) {
  const char *const home = job->shared->recipe.program.folder;
  Buffer own = {0}, common = {0};
  path_join(&own, job->folder ? job->folder : home, name);
  path_join(&common, home, name);
  const bool is_common = job->folder && access(buffer_string(&own), F_OK) < 0 &&
                         access(buffer_string(&common), F_OK) == 0;
  put_string(out, "trace", buffer_span(is_common ? &common : &own));
  buffer_free(&own);
  buffer_free(&common);
}

static void put_experiment_trace(Buffer *out, const Job *job, Keep keep) {
  const char *const name = job->shared->recipe.trace;
  if (!name || !job->folder || !status_keeps_folder(job, keep))
    return;
  Buffer path = {0};
  path_join(&path, job->folder, span_of(name));
  put_string(out, "trace", buffer_span(&path));
  buffer_free(&path);
}

static void put_aux(Buffer *out, const Job *job, const Json *aux, Keep keep) {
  if (aux && aux->type != JSON_OBJECT && aux->type != JSON_NULL) {
    put_json(out, "aux", aux);
    return;
  }
  buffer_add_text(out, ",\"aux\":{");
  if (aux)
    JSON_EACH(member, aux) {
      if (span_is(member->key, "trace") && json_string(member).length) {
        put_trace(out, job, member->text);
      } else {
        put_member(out, member);
      }
    }
  if (!json_get(aux, "trace"))
    put_experiment_trace(out, job, keep);
  end_object(out);
}

static bool is_deeper_than(const Json *value, size_t levels) {
  if (value->size <= levels)
    return false;
  if (levels == 0)
    return true;
  JSON_EACH(child, value)
    if (is_deeper_than(child, levels - 1))
      return true;
  return false;
}

static const Json *repeated_member(const Json *object) {
  if (object->count < 2)
    return NULL;
  Names names = {0};
  const Json *repeated = NULL;
  JSON_EACH(member, object) {
    const size_t count = names.count;
    if (names_add(&names, member->key) < count)
      repeated = member;
  }
  names_free(&names);
  return repeated;
}

static bool check_preds(const Json *preds, bool *all_true, Error *error) {
  if (!json_is(preds, JSON_OBJECT))
    return FAIL(error, "replied with %s for \"preds\", which must be an object of booleans",
                json_type_name(preds));
  *all_true = true;
  JSON_EACH(pred, preds) {
    if (!json_is_boolean(pred))
      return FAIL(error, "replied with %s for the pred \"%.*s\", which must be true or false",
                  json_type_name(pred), SPAN_ARGS(pred->key));
    *all_true &= pred->type == JSON_TRUE;
  }
  const Json *const repeated = repeated_member(preds);
  return !repeated || FAIL(error, "replied with the pred \"%.*s\" twice", SPAN_ARGS(repeated->key));
}

bool status_from_reply(Task *task, const Json *reply, Keep keep, Error *error) {
  Job *const job = job_of(task);
  if (reply->type != JSON_OBJECT)
    return FAIL(error, "replied with %s, not an object", json_type_name(reply));
  const Json *const preds = json_get(reply, "preds");
  if (!check_preds(preds, &job->all_true, error))
    return false;
  if (is_deeper_than(reply, MOST_REPLY_DEPTH))
    return FAIL(error, "replied with values nested more than %d deep", MOST_REPLY_DEPTH);
  Buffer *const out = begin_status(task, false);
  put_json(out, "preds", preds);
  put_aux(out, job, json_get(reply, "aux"), keep);
  const Json *replicate = json_get(reply, "replicate");
  if (!replicate || replicate->type == JSON_NULL)
    replicate = json_get(reply, "replication");
  end_complete(task, replicate);
  return true;
}

void status_from_exit_code(Task *task, Keep keep) {
  Job *const job = job_of(task);
  job->all_true = task->outcome.code == 0;
  Buffer *const out = begin_status(task, false);
  put_object(out, "preds");
  put_boolean(out, "ok", job->all_true);
  end_object(out);
  put_object(out, "aux");
  put_integer(out, "code", task->outcome.code);
  put_captured(out, "stdout", &task->outcome.out, &task->program->variables);
  put_experiment_trace(out, job, keep);
  end_object(out);
  end_complete(task, NULL);
}

void status_from_fault(Task *task) {
  static const char *const kinds[] = {[OUTCOME_EXIT] = "ExitStatus",
                                      [OUTCOME_SIGNAL] = "Signal",
                                      [OUTCOME_TIMEOUT] = "Timeout",
                                      [OUTCOME_BAD_OUTPUT] = "BadOutput",
                                      [OUTCOME_NOT_RUN] = "ErrorCode"};
  const Outcome *const outcome = &task->outcome;
  const Words *const variables = &task->program->variables;
  Buffer *const out = begin_status(task, true);
  put_object(out, kinds[outcome->kind]);
  if (outcome->kind == OUTCOME_TIMEOUT)
    put_number(out, "seconds", task->program->timeout);
  else if (outcome->kind != OUTCOME_BAD_OUTPUT)
    put_integer(out, outcome->kind == OUTCOME_SIGNAL ? "signal" : "code", outcome->code);
  put_captured(out, "message", &outcome->message, variables);
  put_captured(out, "stdout", &outcome->out, variables);
  put_captured(out, "stderr", &outcome->err, variables);
  buffer_add_text(out, "}}}");
}

void status_unknown_experiment(Task *task, Span name, const char *message) {
  outcome_set(&task->outcome, OUTCOME_NOT_RUN, 0, "%s", message);
  Buffer *const out = begin_status(task, true);
  put_object(out, "UnknownExperiment");
  put_string(out, "name", name);
  put_text(out, "message", message);
  buffer_add_text(out, "}}}");
}

void status_skipped(Task *task) {
  buffer_add_text(begin_status(task, true), "\"Skipped\":{}}}");
  job_of(task)->skipped = true;
}

void status_end_line(Task *task) {
  Job *const job = job_of(task);
  if (job->attempts > 1)
    put_unsigned(&task->answer, "attempts", job->attempts);
  if (job->folder)
    put_text(&task->answer, "dir", job->folder);
  buffer_add_text(&task->answer, "}\n");
  free(job->folder);
  job->folder = NULL;
}
