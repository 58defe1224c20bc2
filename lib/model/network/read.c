// The network's file; roy-network(5) has the format.
#include "core/document.h"
#include "model/network/network.h"

#include <fnmatch.h>

enum { MOST_PARTS = 10000, MOST_NESTING = 16 };

// One instance's name for a shared variable.
typedef struct {
  const Json *source;
  uint32_t part, variable;
  Span name;
} Sharer;

typedef struct {
  Network *network;
  Context *context;
  const ModelFile *file;
  Document document;
  Error *error;
  Names names;
  ARRAY(const Json *) declarations; // of each part
  ARRAY(Sharer) sharers;
} NetworkReader;

#define READER_FAIL(reader, value, ...)                                                            \
  DOCUMENT_FAIL(&(reader)->document, (value), (reader)->error, __VA_ARGS__)

static bool expect(NetworkReader *reader, const Json *value, JsonType type) {
  return document_expect(&reader->document, value, type, reader->error);
}

static Span keep(NetworkReader *reader, Buffer *text) {
  const Span kept = arena_keep(&reader->network->arena, buffer_span(text));
  buffer_free(text);
  return kept;
}

static Span full_name(NetworkReader *reader, size_t part, Span name) {
  Buffer text = {0};
  buffer_add(&text, buffer_span(&reader->context->scope));
  buffer_printf(&text, "%s.", reader->network->parts[part].name.text);
  buffer_add(&text, name);
  return keep(reader, &text);
}

static bool check_name(NetworkReader *reader, const Json *member) {
  const Span name = member->key;
  return (name.length && !memchr(name.text, '.', name.length) &&
          !memchr(name.text, '*', name.length) && !memchr(name.text, 0, name.length)) ||
         READER_FAIL(reader, member, "a name cannot be empty, or hold a dot or a star");
}

// ---- Instances

static bool add_instance(NetworkReader *reader, const Json *member, int64_t copy) {
  Buffer name = {0};
  buffer_add(&name, member->key);
  if (copy)
    buffer_printf(&name, "%d", (int)copy);
  const size_t index = names_add(&reader->names, buffer_span(&name));
  buffer_free(&name);
  if (index != reader->declarations.count)
    return READER_FAIL(reader, member, "there is an instance \"%s\" already",
                       reader->names.items[index].text);
  PUSH(reader->declarations, member);
  return index < MOST_PARTS || READER_FAIL(reader, member, "more than %d instances", MOST_PARTS);
}

static bool list_instance(NetworkReader *reader, const Json *member) {
  static const char *const keys[] = {"model", "type", "constants", "copies", NULL};
  if (!check_name(reader, member))
    return false;
  if (member->type != JSON_STRING &&
      !(document_check_keys(&reader->document, member, keys, reader->error) &&
        document_need(&reader->document, member, "model", JSON_STRING, reader->error)))
    return false;
  const Json *const copies = json_get(member, "copies");
  int64_t count;
  if (!copies)
    return add_instance(reader, member, 0);
  if (!document_integer(&reader->document, copies, &count, reader->error))
    return false;
  for (int64_t copy = 1; copy <= count; copy++)
    if (!add_instance(reader, member, copy))
      return false;
  return count > 0 || READER_FAIL(reader, copies, "there must be at least one copy");
}

static bool list_instances(NetworkReader *reader) {
  Network *const network = reader->network;
  const Json *const instances = document_need(&reader->document, reader->document.root, "instances",
                                              JSON_OBJECT, reader->error);
  if (!instances)
    return false;
  JSON_EACH(member, instances)
    if (!list_instance(reader, member))
      return false;
  network->part_count = reader->names.count;
  network->parts = allocate(network->part_count + 1, sizeof *network->parts);
  for (size_t i = 0; i < network->part_count; i++)
    network->parts[i].name = arena_keep(&network->arena, reader->names.items[i]);
  return network->part_count || READER_FAIL(reader, instances, "a network needs an instance");
}

// ---- Lists of INSTANCE.NAME

typedef bool MemberReader(NetworkReader *reader, const Json *entry, uint32_t part, Span name);

static bool read_entry(NetworkReader *reader, const Json *entry, bool *seen, MemberReader *read) {
  if (!expect(reader, entry, JSON_STRING))
    return false;
  Span name = entry->text;
  const Span pattern = arena_keep(&reader->network->arena, span_cut(&name, '.'));
  if (name.length == 0)
    return READER_FAIL(reader, entry, "expected INSTANCE.NAME");
  bool found = false;
  for (uint32_t i = 0; i < reader->network->part_count; i++) {
    const Span instance = reader->names.items[i];
    if (!span_equal(pattern, instance) && fnmatch(pattern.text, instance.text, 0) != 0)
      continue;
    if (seen[i])
      return READER_FAIL(reader, entry, "the instance \"%s\" is in this list twice", instance.text);
    found = seen[i] = true;
    if (!read(reader, entry, i, name))
      return false;
  }
  if (found)
    return true;
  (void)READER_FAIL(reader, entry, "there is no instance \"%s\"", pattern.text);
  names_suggest(&reader->names, pattern, reader->error);
  return false;
}

static bool read_list(NetworkReader *reader, const Json *list, MemberReader *read) {
  bool *const seen = allocate(reader->network->part_count, sizeof *seen);
  bool ok = true;
  JSON_EACH(entry, list)
    ok = ok && read_entry(reader, entry, seen, read);
  free(seen);
  return ok && (list->count || READER_FAIL(reader, list, "the list is empty"));
}

static bool read_lists(NetworkReader *reader, const char *key,
                       void (*start)(NetworkReader *reader, Span name), MemberReader *read) {
  const Json *const lists = json_get(reader->document.root, key);
  if (!lists)
    return true;
  if (!expect(reader, lists, JSON_OBJECT))
    return false;
  JSON_EACH(list, lists) {
    if (!check_name(reader, list) || !expect(reader, list, JSON_ARRAY))
      return false;
    start(reader, list->key);
    if (!read_list(reader, list, read))
      return false;
  }
  return true;
}

// ---- Shared variables

static void start_shared(NetworkReader *reader, Span name) {
  const uint32_t index = context_flag(reader->context, name);
  reader->context->variables.items[index].low = INT64_MIN;
  reader->context->variables.items[index].high = INT64_MAX;
  PUSH(reader->network->shared, index);
  PUSH(reader->context->shared, index);
}

static bool add_sharer(NetworkReader *reader, const Json *entry, uint32_t part, Span name) {
  const Network *const network = reader->network;
  const Sharer sharer = {entry, part, network->shared.items[network->shared.count - 1], name};
  if (context_find(reader->context, full_name(reader, part, name)))
    return READER_FAIL(reader, entry, "this variable is shared already");
  const size_t outer = context_enter(reader->context, network->parts[part].name);
  context_alias(reader->context, name, (Symbol){SYMBOL_VARIABLE, sharer.variable});
  context_leave(reader->context, outer);
  PUSH(reader->sharers, sharer);
  return true;
}

// Keeps what both ranges allow. An empty range means that the part never declared the variable.
static bool settle_range(NetworkReader *reader, const Sharer *sharer, Variable before) {
  Variable *const variable = &reader->context->variables.items[sharer->variable];
  if (variable->low > variable->high)
    return READER_FAIL(reader, sharer->source, "the instance \"%s\" has no variable \"%.*s\"",
                       reader->network->parts[sharer->part].name.text, SPAN_ARGS(sharer->name));
  variable->low = before.low > variable->low ? before.low : variable->low;
  variable->high = before.high < variable->high ? before.high : variable->high;
  return variable->low <= variable->high ||
         READER_FAIL(reader, sharer->source, "its range has no value in common with the others'");
}

// ---- Compiling a part

static bool open_source(NetworkReader *reader, Part *part, const Json *declaration) {
  const Json *const model = json_get(declaration, "model"), *const type =
                                                                json_get(declaration, "type");
  const Span name = (model ? model : declaration)->text;
  const char *const folder = reader->file->path, *const slash = strrchr(folder, '/');
  if (type && !expect(reader, type, JSON_STRING))
    return false;
  Buffer path = {0};
  if (!span_starts_with(name, "/"))
    buffer_add(&path, slash ? (Span){folder, (size_t)(slash + 1 - folder)}
                            : span_of(span_is(name, "-") ? "./" : ""));
  buffer_add(&path, name);
  part->path = keep(reader, &path).text;
  if (model_source_open(&part->source, part->path,
                        type ? arena_keep(&reader->network->arena, type->text).text : NULL,
                        reader->error))
    return true;
  document_locate(&reader->document, declaration, reader->error);
  return false;
}

static bool list_constants(NetworkReader *reader, size_t part, const Json *constants,
                           Settings *settings) {
  if (!constants)
    return true;
  if (!expect(reader, constants, JSON_OBJECT))
    return false;
  JSON_EACH(member, constants) {
    if (member->type == JSON_NULL || member->type >= JSON_ARRAY)
      return READER_FAIL(reader, member, "expected a number, true or false");
    PUSH(*settings, (Setting){full_name(reader, part, member->key),
                              arena_keep(&reader->network->arena, member->text)});
  }
  return true;
}

static bool compile_in_scope(NetworkReader *reader, Part *part) {
  Context *const context = reader->context;
  part->first = declarations_of(context);
  const size_t outer = context_enter(context, part->name);
  const bool ok = model_source_compile(&part->source, context, &part->model, reader->error);
  context_leave(context, outer);
  part->end = declarations_of(context);
  return ok;
}

// The user's settings come after the file's, and so override them.
static bool compile_with_constants(NetworkReader *reader, size_t index) {
  Context *const context = reader->context;
  const Json *const constants = json_get(reader->declarations.items[index], "constants");
  Settings *const users = context->settings, all = {0};
  bool ok = list_constants(reader, index, constants, &all);
  const size_t own = all.count;
  for (size_t i = 0; users && i < users->count; i++)
    PUSH(all, users->items[i]);
  context->settings = &all;
  ok = ok && compile_in_scope(reader, &reader->network->parts[index]);
  for (size_t i = 0; users && i < users->count; i++)
    users->items[i].used = all.items[own + i].used;
  all.count = own;
  if (ok && !context_check_settings(context, reader->error)) {
    document_locate(&reader->document, constants, reader->error);
    ok = false;
  }
  context->settings = users;
  free(all.items);
  return ok;
}

// A declaration widens a variable's range, so an empty one shows exactly what the part declares.
static bool compile_part(NetworkReader *reader, size_t index) {
  Context *const context = reader->context;
  if (!open_source(reader, &reader->network->parts[index], reader->declarations.items[index]))
    return false;
  Variable *const before = allocate(reader->sharers.count + 1, sizeof *before);
  for (size_t i = 0; i < reader->sharers.count; i++) {
    Variable *const variable = &context->variables.items[reader->sharers.items[i].variable];
    if (reader->sharers.items[i].part != index)
      continue;
    before[i] = *variable;
    variable->low = INT64_MAX;
    variable->high = INT64_MIN;
  }
  bool ok = compile_with_constants(reader, index);
  for (size_t i = 0; ok && i < reader->sharers.count; i++)
    if (reader->sharers.items[i].part == index)
      ok = settle_range(reader, &reader->sharers.items[i], before[i]);
  free(before);
  return ok;
}

// ---- Synchronisations

static void start_synchronisation(NetworkReader *reader, Span name) {
  PUSH(reader->network->synchronisations, (Synchronisation){context_action(reader->context, name)});
}

static bool add_participant(NetworkReader *reader, const Json *entry, uint32_t part, Span name) {
  Network *const network = reader->network;
  const Span full = full_name(reader, part, name);
  const size_t label = names_find(&reader->context->actions, full);
  if (label == NAME_ABSENT) {
    (void)READER_FAIL(reader, entry, "there is no action \"%s\"", full.text);
    names_suggest(&reader->context->actions, full, reader->error);
    return false;
  }
  PUSH(network->synchronisations.items[network->synchronisations.count - 1].participants,
       (Participant){.part = part, .label = (uint32_t)label});
  return true;
}

static bool check_nesting(NetworkReader *reader) {
  const Span scope = buffer_span(&reader->context->scope);
  size_t depth = 0;
  for (size_t i = 0; i < scope.length; i++)
    depth += scope.text[i] == '.';
  return depth < MOST_NESTING ||
         FAIL(reader->error, "%s: networks are nested more than %d deep; does one hold itself?",
              reader->file->path, MOST_NESTING);
}

bool network_read(const ModelFile *file, Network *network, Error *error) {
  static const char *const keys[] = {"instances", "share", "sync", "comment", NULL};
  NetworkReader reader = {network, network->context, file, .error = error};
  bool ok = check_nesting(&reader) &&
            document_parse(&reader.document, file->path, file->text, error) &&
            document_check_keys(&reader.document, reader.document.root, keys, error) &&
            list_instances(&reader) && read_lists(&reader, "share", start_shared, add_sharer);
  for (size_t i = 0; ok && i < network->part_count; i++)
    ok = compile_part(&reader, i);
  ok = ok && read_lists(&reader, "sync", start_synchronisation, add_participant);
  document_free(&reader.document);
  names_free(&reader.names);
  free(reader.declarations.items);
  free(reader.sharers.items);
  return ok;
}
