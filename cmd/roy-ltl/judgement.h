// The monitors of all requirements on one trace. A judgement can be used for one trace after
// another, and borrows the requirements.
#ifndef ROY_LTL_JUDGEMENT_H
#define ROY_LTL_JUDGEMENT_H

#include "roy-ltl/requirements.h"

typedef struct Judgement Judgement;

typedef struct {
  const Requirement *requirement;
  Judgement *judgement;
  FeatureState *features;
  Monitor *verdict, *margin;
  bool announced;
} Inquiry;

struct Judgement {
  const Requirements *requirements;
  const Trace *trace;
  Inquiry *inquiries; // one for each requirement
  Buffer *news;       // with --follow: violations and verdicts go here, a record a line
  Time first_time;
  double deadlock; // the last row's; NaN if it does not say
  bool failed;
  Error fault;
};

// Room for one requirement's features on one batch of rows. Starts as {0}; free its items.
typedef ARRAY(double) Reals;

Judgement *judgement_new(const Requirements *requirements, Buffer *news);
void judgement_free(Judgement *judgement);

void judgement_begin(Judgement *judgement, const Trace *trace);

// Sets `failed` and `fault` if the rows do not suit the formulas.
void judgement_add(Judgement *judgement, const Rows *rows, Reals *reals);

// With --follow: tells all that is certain by now.
void judgement_catch_up(Judgement *judgement);

// The input has turned to another trace.
void judgement_rest(Judgement *judgement);

void judgement_finish(Judgement *judgement);

// Of a finished judgement.
bool inquiry_is_vacuous(const Inquiry *inquiry);
bool inquiry_is_truncated(const Inquiry *inquiry);

#endif
