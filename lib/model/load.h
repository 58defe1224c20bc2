// Finding a file's reader, and compiling the file into a model.
#ifndef ROY_MODEL_LOAD_H
#define ROY_MODEL_LOAD_H

#include "model/solving.h"

// A file that has been read, and can be compiled any number of times. Starts as {0}; owns its text.
typedef struct {
  ModelFile file;
  const Reader *reader;
  Buffer text;
} ModelSource;

// `type` names a reader. If it is NULL, the file's name decides, or else its text.
bool model_source_open(ModelSource *source, const char *path, const char *type, Error *error);
void model_source_close(ModelSource *source);

// Compiles in the context's current scope. Call model_release whether or not it succeeds.
bool model_source_compile(const ModelSource *source, Context *context, Model *model, Error *error);

// Rows for the commands that take a model.
Option option_constants(Texts *constants);
Option option_model_type(const char **type);

#endif
