// Finds each job's recipe: from its own "run", from -f, or from the words after "--".
#ifndef ROY_EXEC_RECIPES_H
#define ROY_EXEC_RECIPES_H

#include "campaign/experiment.h"
#include "campaign/result.h"
#include "roy-exec/recipe.h"

typedef struct {
  Recipe recipe;
  Buffer run;   // its source
  size_t users; // jobs that hold it
} SharedRecipe;

// Owns the recipes, and forgets those that no job holds once there are many.
typedef struct {
  const Settings *settings;
  Experiments experiments;
  JsonParser *parser;
  ARRAY(SharedRecipe *) known; // most recently used last
  bool any_persistent, warned_of_trace;
} Recipes;

typedef struct {
  SharedRecipe *shared; // the caller now holds it; NULL for an unknown experiment
  Span version;         // that of -f's experiment, whose results must not pass for an older one's
} Choice;

typedef enum { CHOICE_MADE, CHOICE_BAD_JOB, CHOICE_CANNOT_RUN } ChoiceStatus;

bool recipes_open(Recipes *recipes, const Settings *settings, Error *error);

// For an unknown experiment it succeeds, and leaves the explanation in the error.
ChoiceStatus recipes_choose(Recipes *recipes, const RecordParts *job, Choice *choice, Error *error);

void recipes_free(Recipes *recipes);

#endif
