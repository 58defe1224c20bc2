#include "roy-sample/job.h"

#include "core/json_write.h"
#include "core/number.h"
#include "core/options.h"

static bool add_variable(JobForm *form, const Document *document, const Json *json, Span name,
                         Error *error) {
  Variable variable = {.name = name, .purpose = span_hash(name)};
  buffer_add_text(&variable.lead, form->variables.count ? "," : "");
  put_key(&variable.lead, name);
  const bool succeeded = value_read(&variable.value, document, json, error);
  PUSH(form->variables, variable);
  return succeeded;
}

// A sum over the variables, so that their order makes no difference.
static uint32_t specification_hash(const JobForm *form) {
  uint64_t sum = 0;
  Buffer text = {0};
  for (size_t i = 0; i < form->variables.count; i++) {
    text.length = 0;
    put_key(&text, form->variables.items[i].name);
    value_describe(&form->variables.items[i].value, &text);
    sum += span_hash(buffer_span(&text));
  }
  buffer_free(&text);
  return (uint32_t)(sum >> 32);
}

static void write_head(JobForm *form, const Experiment *experiment, const Campaign *campaign) {
  Buffer *const head = &form->head;
  put_object(head, NULL);
  put_text(head, "kind", "job");
  put_string(head, "version", experiment->version);
  buffer_printf(head, ",\"spec\":\"%08x\"", specification_hash(form));
  put_unsigned(head, "campaign", campaign->seed);
  if (campaign->count == COUNT_ENDLESS)
    put_null(head, "of");
  else
    put_unsigned(head, "of", campaign->count);
  put_object(head, "input");
  put_string(head, "experiment_name", experiment->name);
  put_key(head, span_of("id"));
}

bool job_form_build(JobForm *form, const Experiment *experiment, Overrides *overrides,
                    const Campaign *campaign, Error *error) {
  JSON_EACH(variable, experiment->input) {
    const Document *const replacement = overrides_take(overrides, variable->key);
    if (!add_variable(form, replacement ? replacement : &experiment->document,
                      replacement ? replacement->root : variable, variable->key, error))
      return false;
  }
  form->campaign = campaign->seed;
  form->seeds = job_seeds_of(campaign->seed);
  write_head(form, experiment, campaign);
  buffer_printf(&form->tail, "},\"replicate\":null},\"run\":%.*s}\n",
                SPAN_ARGS(buffer_span(&experiment->run)));
  return true;
}

void job_form_free(JobForm *form) {
  for (size_t i = 0; i < form->variables.count; i++) {
    buffer_free(&form->variables.items[i].lead);
    value_free(&form->variables.items[i].value);
  }
  free(form->variables.items);
  buffer_free(&form->head);
  buffer_free(&form->tail);
}

void job_add_line(const JobForm *form, uint64_t id, Buffer *out) {
  buffer_add(out, buffer_span(&form->head));
  buffer_add_unsigned(out, id);
  buffer_add_text(out, ",\"seed\":");
  buffer_add_unsigned(out, job_seed(&form->seeds, id));
  buffer_add_text(out, ",\"sample\":{");
  for (size_t i = 0; i < form->variables.count; i++) {
    const Variable *const variable = &form->variables.items[i];
    buffer_add(out, buffer_span(&variable->lead));
    value_draw(&variable->value, random_stream(form->campaign, variable->purpose, id), out);
  }
  buffer_add(out, buffer_span(&form->tail));
}
