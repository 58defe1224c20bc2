#include "roy-exec/recipes.h"

enum { MOST_IDLE_RECIPES = 64 };

static void shared_free(SharedRecipe *shared) {
  recipe_free(&shared->recipe);
  buffer_free(&shared->run);
  free(shared);
}

static SharedRecipe *take_out(Recipes *recipes, size_t index) {
  SharedRecipe **const items = recipes->known.items;
  SharedRecipe *const shared = items[index];
  for (recipes->known.count--; index < recipes->known.count; index++)
    items[index] = items[index + 1];
  return shared;
}

// A stream may give every job a command of its own. Workers still point at persistent programs.
static void forget_idle(Recipes *recipes) {
  SharedRecipe **const items = recipes->known.items;
  size_t kept = 0;
  for (size_t i = 0; i < recipes->known.count; i++)
    if (i + MOST_IDLE_RECIPES < recipes->known.count && items[i]->users == 0 &&
        !items[i]->recipe.program.persistent)
      shared_free(items[i]);
    else
      items[kept++] = items[i];
  recipes->known.count = kept;
}

static ChoiceStatus learn(Recipes *recipes, SharedRecipe *shared, Error *error) {
  const Json *const run = json_parse(recipes->parser, buffer_span(&shared->run), error);
  if (!run || !recipe_read(&shared->recipe, run, recipes->settings, error))
    return CHOICE_BAD_JOB;
  if (!recipe_complete(&shared->recipe, error))
    return CHOICE_CANNOT_RUN;
  recipes->any_persistent |= shared->recipe.program.persistent;
  if (shared->recipe.trace && !recipes->settings->workdir && !recipes->warned_of_trace) {
    report("\"trace\" is left out of the results: without --workdir, all jobs share one \"%s\"",
           shared->recipe.trace);
    recipes->warned_of_trace = true;
  }
  return CHOICE_MADE;
}

static ChoiceStatus find(Recipes *recipes, Span run, SharedRecipe **found, Error *error) {
  for (size_t i = recipes->known.count; i-- > 0;)
    if (span_equal(buffer_span(&recipes->known.items[i]->run), run)) {
      *found = take_out(recipes, i);
      PUSH(recipes->known, *found);
      return CHOICE_MADE;
    }
  forget_idle(recipes);
  SharedRecipe *const shared = allocate(1, sizeof *shared);
  buffer_add(&shared->run, run);
  const ChoiceStatus status = learn(recipes, shared, error);
  if (status != CHOICE_MADE) {
    shared_free(shared);
    return status;
  }
  PUSH(recipes->known, shared);
  *found = shared;
  return CHOICE_MADE;
}

bool recipes_open(Recipes *recipes, const Settings *settings, Error *error) {
  recipes->settings = settings;
  recipes->parser = json_parser_new();
  FailCodes codes;
  if (settings->fail_codes && !fail_codes_parse(&codes, settings->fail_codes, error))
    return false;
  for (size_t i = 0; i < settings->specs.count; i++)
    if (!experiments_add_file(&recipes->experiments, settings->specs.items[i], error))
      return false;
  SharedRecipe *shared;
  return !settings->command.count || settings->specs.count ||
         find(recipes, span_of("{}"), &shared, error) == CHOICE_MADE;
}

ChoiceStatus recipes_choose(Recipes *recipes, const RecordParts *job, Choice *choice,
                            Error *error) {
  *choice = (Choice){0};
  Span run = span_of("{}");
  if (recipes->settings->specs.count) {
    const Experiment *const experiment =
        experiments_find(&recipes->experiments, json_string(job->experiment), error);
    if (!experiment)
      return CHOICE_MADE;
    run = buffer_span(&experiment->run);
    choice->version = experiment->version;
  } else if (!recipes->settings->command.count) {
    if (!json_is(job->run, JSON_OBJECT)) {
      error_set(error, "%s; say what to run with -f SPEC or -- CMD",
                job->status ? "a result names no command" : "the job has no \"run\" object");
      return CHOICE_BAD_JOB;
    }
    run = job->run->text;
  }
  const ChoiceStatus status = find(recipes, run, &choice->shared, error);
  if (status == CHOICE_MADE)
    choice->shared->users++;
  return status;
}

void recipes_free(Recipes *recipes) {
  for (size_t i = 0; i < recipes->known.count; i++)
    shared_free(recipes->known.items[i]);
  free(recipes->known.items);
  json_parser_free(recipes->parser);
  experiments_free(&recipes->experiments);
}
