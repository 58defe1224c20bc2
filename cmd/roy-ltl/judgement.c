#include "roy-ltl/judgement.h"

#include "core/json_write.h"
#include "roy-ltl/why.h"

#include <math.h>

static Buffer *begin_news(const Inquiry *inquiry, const char *kind) {
  Buffer *const out = inquiry->judgement->news;
  buffer_add_char(out, '{');
  put_text(out, "kind", kind);
  put_string(out, "trace", inquiry->judgement->trace->name);
  put_string(out, "pred", inquiry->requirement->name);
  return out;
}

static void end_news(const Inquiry *inquiry, const Reason *reason) {
  Buffer *const out = inquiry->judgement->news;
  why_put(out, inquiry->requirement, inquiry->judgement->trace, reason);
  buffer_add_text(out, "}\n");
}

static void tell_violation(void *context, const Reason *reason) {
  const Inquiry *const inquiry = context;
  begin_news(inquiry, "violation");
  end_news(inquiry, reason);
}

static void tell_verdict(Inquiry *inquiry) {
  const Verdict verdict = monitor_verdict(inquiry->verdict);
  if (!inquiry->judgement->news || inquiry->announced || verdict == VERDICT_UNDECIDED)
    return;
  inquiry->announced = true;
  put_boolean(begin_news(inquiry, "verdict"), "verdict", verdict == VERDICT_TRUE);
  const Reason reason = monitor_reason(inquiry->verdict);
  end_news(inquiry, &reason);
}

static size_t count_of(const Judgement *judgement) { return judgement->requirements->list.count; }

Judgement *judgement_new(const Requirements *requirements, Buffer *news) {
  Judgement *const judgement = allocate(1, sizeof *judgement);
  judgement->requirements = requirements;
  judgement->news = news;
  judgement->inquiries = allocate(count_of(judgement), sizeof *judgement->inquiries);
  for (size_t i = 0; i < count_of(judgement); i++) {
    const Requirement *const requirement = &requirements->list.items[i];
    Inquiry *const inquiry = &judgement->inquiries[i];
    *inquiry = (Inquiry){requirement, judgement, .verdict = monitor_new(requirement->verdict),
                         .margin = requirement->margin ? monitor_new(requirement->margin) : NULL};
    if (news)
      monitor_watch(inquiry->verdict, tell_violation, inquiry);
  }
  return judgement;
}

void judgement_free(Judgement *judgement) {
  for (size_t i = 0; i < count_of(judgement); i++) {
    const Inquiry *const inquiry = &judgement->inquiries[i];
    feature_states_free(&inquiry->requirement->features, inquiry->features);
    monitor_free(inquiry->verdict);
    monitor_free(inquiry->margin);
  }
  free(judgement->inquiries);
  free(judgement);
}

void judgement_begin(Judgement *judgement, const Trace *trace) {
  judgement->trace = trace;
  judgement->failed = false;
  judgement->deadlock = NAN;
  for (size_t i = 0; i < count_of(judgement); i++) {
    Inquiry *const inquiry = &judgement->inquiries[i];
    feature_states_free(&inquiry->requirement->features, inquiry->features);
    inquiry->features = feature_states_new(&inquiry->requirement->features);
    inquiry->announced = false;
    monitor_reset(inquiry->verdict);
    if (inquiry->margin)
      monitor_reset(inquiry->margin);
  }
}

static bool check_time_styles(Judgement *judgement, const Rows *rows) {
  static const char *const styles[] = {"numbers", "clock times", "dates"};
  const Trace *const trace = judgement->trace;
  for (size_t i = 0; i < count_of(judgement); i++) {
    const Requirement *const requirement = judgement->inquiries[i].requirement;
    const TimeStyle style = formula_time_style(requirement->verdict);
    if (style != TIME_NUMBER && style != trace->time_style)
      return FAIL_AT(&judgement->fault, trace->file, rows->lines[0],
                     "the times are %s, but the bounds of %.*s are %s", styles[trace->time_style],
                     SPAN_ARGS(requirement->name), styles[style]);
  }
  return true;
}

static bool note_signal(Judgement *judgement, const Rows *rows) {
  const size_t last = rows->count - 1;
  if (judgement->trace->rows == 0)
    judgement->first_time = rows->times[0];
  judgement->deadlock = rows->columns[judgement->requirements->deadlock_column].numbers[last];
  return rows->times[last] - judgement->first_time <= SIGNAL_SPAN ||
         FAIL_AT(&judgement->fault, judgement->trace->file, rows->lines[last],
                 "with --signal, a trace may last 1e17 units of time at most");
}

static bool inquire(Inquiry *inquiry, const Rows *rows, Reals *reals) {
  Judgement *const judgement = inquiry->judgement;
  const Features *const features = &inquiry->requirement->features;
  if (monitor_is_done(inquiry->verdict) && (!inquiry->margin || monitor_is_done(inquiry->margin)) &&
      !features->may_fail)
    return true;
  RESERVE(*reals, rows->count * features->width);
  if (!features_fill(features, inquiry->features, judgement->trace, rows, reals->items,
                     &judgement->fault))
    return false;
  monitor_add(inquiry->verdict, rows->times, reals->items, features->width, rows->count);
  if (inquiry->margin)
    monitor_add(inquiry->margin, rows->times, reals->items, features->width, rows->count);
  tell_verdict(inquiry);
  return true;
}

void judgement_add(Judgement *judgement, const Rows *rows, Reals *reals) {
  bool fine = !judgement->failed &&
              (judgement->trace->rows > 0 || check_time_styles(judgement, rows)) &&
              (!judgement->requirements->settings->signal || note_signal(judgement, rows));
  for (size_t i = 0; fine && i < count_of(judgement); i++)
    fine = inquire(&judgement->inquiries[i], rows, reals);
  judgement->failed = !fine;
}

void judgement_catch_up(Judgement *judgement) {
  for (size_t i = 0; judgement->news && i < count_of(judgement); i++) {
    monitor_settle(judgement->inquiries[i].verdict);
    tell_verdict(&judgement->inquiries[i]);
  }
}

void judgement_rest(Judgement *judgement) {
  for (size_t i = 0; i < count_of(judgement); i++) {
    Inquiry *const inquiry = &judgement->inquiries[i];
    monitor_rest(inquiry->verdict);
    if (inquiry->margin)
      monitor_rest(inquiry->margin);
    tell_verdict(inquiry);
  }
}

// A run that says that it is not deadlocked was cut off, and its last state did not stay.
void judgement_finish(Judgement *judgement) {
  const bool stays = judgement->requirements->settings->signal && judgement->deadlock != 0;
  const Ending ending = stays ? ENDING_FOREVER : ENDING_FINITE;
  for (size_t i = 0; i < count_of(judgement); i++) {
    Inquiry *const inquiry = &judgement->inquiries[i];
    monitor_finish(inquiry->verdict, ending);
    if (inquiry->margin)
      monitor_finish(inquiry->margin, ending);
    tell_verdict(inquiry);
  }
}

static bool passed(const Inquiry *inquiry) {
  return monitor_verdict(inquiry->verdict) == VERDICT_TRUE;
}

bool inquiry_is_vacuous(const Inquiry *inquiry) {
  return passed(inquiry) && monitor_idle_premise(inquiry->verdict);
}

bool inquiry_is_truncated(const Inquiry *inquiry) {
  const bool is_deadlocked = fabs(inquiry->judgement->deadlock) > 0;
  return passed(inquiry) && !is_deadlocked && monitor_is_truncated(inquiry->verdict);
}
