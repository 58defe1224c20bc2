#include "roy-mcti/system.h"

static bool add_task(System *system, const char *path, Error *error) {
  const uint32_t number = (uint32_t)system->tasks.count;
  PUSH(system->tasks, (Task){0});
  Task *const task = &system->tasks.items[number];
  if (!task_read(task, path, error))
    return false;
  for (uint32_t i = 0; i < task->transitions.count; i++) {
    const Span name = task->transitions.items[i];
    const size_t known = names_add(&system->transitions, name);
    if (known < system->owners.count)
      return DOCUMENT_FAIL(&task->document, task->naming.starts[i]->source, error,
                           "transition \"%.*s\" is also in %s", SPAN_ARGS(name),
                           system->tasks.items[system->owners.items[known].task].document.name);
    PUSH(system->owners, (Owner){number, i});
  }
  return true;
}

static int ascending(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool add_member(const System *system, const Document *document, const Json *name,
                       Group *group, Error *error) {
  if (!document_expect(document, name, JSON_STRING, error))
    return false;
  const size_t transition = names_find(&system->transitions, name->text);
  if (transition != NAME_ABSENT) {
    PUSH(*group, (uint32_t)transition);
    return true;
  }
  error_set(error, "no task has a transition \"%.*s\"", SPAN_ARGS(name->text));
  names_suggest(&system->transitions, name->text, error);
  document_locate(document, name, error);
  return false;
}

static bool add_group(System *system, const Document *document, const Json *names, Error *error) {
  if (!document_expect(document, names, JSON_ARRAY, error))
    return false;
  PUSH(system->groups, (Group){0});
  Group *const group = &system->groups.items[system->groups.count - 1];
  JSON_EACH(name, names)
    if (!add_member(system, document, name, group, error))
      return false;
  if (group->count)
    qsort(group->items, group->count, sizeof *group->items, ascending);
  size_t kept = 0;
  for (size_t i = 0; i < group->count; i++)
    if (kept == 0 || group->items[kept - 1] != group->items[i])
      group->items[kept++] = group->items[i];
  group->count = kept;
  return true;
}

static bool read_groups(System *system, const Document *document, Error *error) {
  static const char *const keys[] = {"groups", NULL};
  if (!document_check_spelling(document, document->root, keys, error))
    return false;
  const Json *const groups = document_need(document, document->root, "groups", JSON_ARRAY, error);
  if (!groups)
    return false;
  JSON_EACH(names, groups)
    if (!add_group(system, document, names, error))
      return false;
  return true;
}

bool system_read(System *system, const Texts *tasks, const Texts *groups, Error *error) {
  for (size_t i = 0; i < tasks->count; i++)
    if (!add_task(system, tasks->items[i], error))
      return false;
  bool succeeded = true;
  for (size_t i = 0; succeeded && i < groups->count; i++) {
    Document document = {0};
    succeeded =
        document_read(&document, groups->items[i], error) && read_groups(system, &document, error);
    document_free(&document);
  }
  return succeeded;
}

bool system_solve(System *system, Error *error) {
  system->schedules = allocate(system->tasks.count, sizeof *system->schedules);
  for (size_t i = 0; i < system->tasks.count; i++)
    if (!schedule_solve(&system->schedules[i], &system->tasks.items[i], error))
      return false;
  return true;
}

void system_free(System *system) {
  for (size_t i = 0; i < system->tasks.count; i++) {
    if (system->schedules)
      schedule_free(&system->schedules[i]);
    task_free(&system->tasks.items[i]);
  }
  for (size_t i = 0; i < system->groups.count; i++)
    free(system->groups.items[i].items);
  free(system->tasks.items);
  free(system->schedules);
  names_free(&system->transitions);
  free(system->owners.items);
  free(system->groups.items);
}

Delayed system_dates(const System *system, uint32_t transition) {
  const Owner owner = system->owners.items[transition];
  return schedule_of_transition(&system->schedules[owner.task], owner.transition);
}
