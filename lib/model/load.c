#include "model/load.h"

#include "core/lines.h"

#include <stdio.h>

typedef bool ReaderTest(const Reader *reader, Span text);

static const Reader *find_reader(ReaderTest *test, Span text) {
  for (const Family *const *family = model_families; *family; family++)
    for (const Reader *reader = (*family)->readers; reader && reader->name; reader++)
      if (test(reader, text))
        return reader;
  return NULL;
}

static bool is_named(const Reader *reader, Span type) { return span_is(type, reader->name); }

static bool owns_extension(const Reader *reader, Span path) {
  path.length -= span_ends_with(path, ".gz") ? 3 : 0;
  for (const char *const *extension = reader->extensions; *extension; extension++) {
    const size_t length = strlen(*extension);
    if (path.length > length &&
        span_is_caseless((Span){path.text + path.length - length, length}, *extension))
      return true;
  }
  return false;
}

static bool recognises(const Reader *reader, Span text) {
  return reader->recognises && reader->recognises(text);
}

static void list_types(Buffer *out, const char *separator) {
  for (const Family *const *family = model_families; *family; family++)
    for (const Reader *reader = (*family)->readers; reader && reader->name; reader++)
      buffer_printf(out, "%s%s", out->length ? separator : "", reader->name);
}

bool model_source_open(ModelSource *source, const char *path, const char *type, Error *error) {
  if (!file_read(path, &source->text, error))
    return false;
  source->file = (ModelFile){strcmp(path, "-") == 0 ? "<stdin>" : path, buffer_span(&source->text)};
  source->reader =
      type ? find_reader(is_named, span_of(type)) : find_reader(owns_extension, span_of(path));
  if (!source->reader && !type)
    source->reader = find_reader(recognises, source->file.text);
  if (source->reader)
    return true;
  Buffer types = {0};
  list_types(&types, ", ");
  if (type)
    error_set(error, "--type %s is none of %s", type, buffer_string(&types));
  else
    error_set(error, "%s: cannot tell what kind of model this is; give --type, one of %s",
              source->file.path, buffer_string(&types));
  buffer_free(&types);
  return false;
}

void model_source_close(ModelSource *source) { buffer_free(&source->text); }

bool model_source_compile(const ModelSource *source, Context *context, Model *model, Error *error) {
  *model = (Model){.context = context};
  if (!source->reader->read(&source->file, model, error))
    return false;
  return !context->failed || FAIL(error, "%s: %.900s", source->file.path, context->fault.message);
}

Option option_constants(Texts *constants) {
  return (Option){"const", 'c', "NAME=VALUE,...",
                  "set constants; LOW:HIGH and LOW:STEP:HIGH sweep a range", .texts = constants};
}

static void complete_types(void *context) {
  (void)context;
  Buffer types = {0};
  list_types(&types, "\n");
  puts(buffer_string(&types));
  buffer_free(&types);
}

Option option_model_type(const char **type) {
  return (Option){"type",       0,
                  "TYPE",       "the model's format (default: by its name or text)",
                  .text = type, .complete = complete_types};
}
