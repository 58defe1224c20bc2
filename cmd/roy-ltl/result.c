#include "roy-ltl/result.h"

#include "core/json_write.h"
#include "roy-ltl/why.h"

static void put_members_except(Buffer *out, const Json *object, const char *keys) {
  if (json_is(object, JSON_OBJECT))
    JSON_EACH(member, object)
      if (!span_is_among(member->key, keys))
        put_member(out, member);
}

static void open_status(Buffer *out, const Trace *trace, const Json *given) {
  buffer_add_char(out, '{');
  if (!json_get(given, "kind"))
    put_text(out, "kind", "result");
  put_members_except(out, given, "status");
  if (!given) {
    put_object(out, "input");
    put_text(out, "experiment_name", TRACES_EXPERIMENT);
    put_object(out, "sample");
    put_string(out, "trace", trace->name);
    end_object(out);
    end_object(out);
  }
  put_object(out, "status");
}

static void put_pred(Buffer *out, const Inquiry *inquiry) {
  put_key(out, inquiry->requirement->name);
  put_boolean(out, NULL, monitor_verdict(inquiry->verdict) == VERDICT_TRUE);
}

static void put_flags(Buffer *out, const Inquiry *inquiry) {
  const bool vacuous = inquiry_is_vacuous(inquiry), truncated = inquiry_is_truncated(inquiry);
  if (!vacuous && !truncated)
    return;
  put_key(out, inquiry->requirement->name);
  put_array(out, NULL);
  if (vacuous)
    put_text(out, NULL, "vacuous");
  if (truncated)
    put_text(out, NULL, "truncated");
  end_array(out);
}

static void put_robustness(Buffer *out, const Inquiry *inquiry) {
  if (!inquiry->margin)
    return;
  put_key(out, inquiry->requirement->name);
  put_number(out, NULL, monitor_margin(inquiry->margin));
}

static void put_why(Buffer *out, const Inquiry *inquiry) {
  const Reason reason = monitor_reason(inquiry->verdict);
  put_key(out, inquiry->requirement->name);
  put_object(out, NULL);
  why_put(out, inquiry->requirement, inquiry->judgement->trace, &reason);
  if (inquiry_is_vacuous(inquiry))
    put_string(out, "premise", monitor_idle_premise(inquiry->verdict)->source);
  end_object(out);
}

// An object by pred, with what the given output has for other preds. It is left out if empty.
static void put_by_pred(Buffer *out, const Judgement *judgement, const Json *output,
                        const char *key, void (*put)(Buffer *, const Inquiry *)) {
  const Requirements *const requirements = judgement->requirements;
  const Json *const earlier = json_get(output, key);
  const size_t before = out->length;
  put_object(out, key);
  const size_t opened = out->length;
  if (json_is(earlier, JSON_OBJECT))
    JSON_EACH(member, earlier)
      if (names_find(&requirements->names, member->key) == NAME_ABSENT)
        put_member(out, member);
  for (size_t i = 0; i < requirements->list.count; i++)
    put(out, &judgement->inquiries[i]);
  if (out->length == opened)
    out->length = before;
  else
    end_object(out);
}

void result_put_verdicts(Buffer *out, const Judgement *judgement, const Json *given) {
  const Json *const complete = json_at(given, "status.Complete");
  const Json *const output = json_get(complete, "output");
  open_status(out, judgement->trace, given);
  put_object(out, "Complete");
  put_object(out, "output");
  put_by_pred(out, judgement, output, "preds", put_pred);
  put_by_pred(out, judgement, output, "flags", put_flags);
  put_by_pred(out, judgement, output, "robustness", put_robustness);
  put_by_pred(out, judgement, output, "why", put_why);
  put_members_except(out, output, "preds flags robustness why");
  if (!given) {
    put_object(out, "aux");
    put_unsigned(out, "rows", judgement->trace->rows);
    end_object(out);
    put_null(out, "replicate");
  }
  end_object(out);
  put_members_except(out, complete, "output");
  if (!given)
    put_text(out, "stderr", "");
  buffer_add_text(out, "}}}\n");
}

// The executor's output stays, as the text that it wrote.
void result_put_fault(Buffer *out, const Trace *trace, const Error *fault, const Json *given) {
  const Json *const complete = json_at(given, "status.Complete");
  const Json *const output = json_get(complete, "output");
  open_status(out, trace, given);
  put_object(out, "Error");
  put_object(out, "BadOutput");
  put_text(out, "message", fault->message);
  put_string(out, "stdout", output ? output->text : span_of(""));
  put_string(out, "stderr", json_string(json_get(complete, "stderr")));
  buffer_add_text(out, "}}}}\n");
}

bool result_check_names(const Requirements *requirements, const Json *output, Error *error) {
  const Json *const preds = json_get(output, "preds");
  if (preds)
    JSON_EACH(pred, preds)
      if (names_find(&requirements->names, pred->key) != NAME_ABSENT &&
          !json_find(json_get(output, "why"), pred->key))
        return FAIL(error, "the result has a pred \"%.*s\" already; give the formula another name",
                    SPAN_ARGS(pred->key));
  return true;
}
