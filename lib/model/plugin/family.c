#include "model/plugin/family.h"

#include <dlfcn.h>

// The object stays loaded: a sweep compiles it again and again.
static const RoySemantics *find_table(const char *path, Error *error) {
  Buffer name = {0};
  buffer_printf(&name, "%s%s", strchr(path, '/') ? "" : "./", path); // or the system's are searched
  void *const library = dlopen(buffer_string(&name), RTLD_NOW | RTLD_LOCAL);
  buffer_free(&name);
  if (!library) {
    error_set(error, "cannot load it as a plug-in: %s", dlerror());
    return NULL;
  }
  const RoySemantics *const table = dlsym(library, "roy_semantics");
  if (!table)
    error_set(error, "it defines no roy_semantics; see roy-plugin(3)");
  return table;
}

// A table from a later header is longer, and one from an earlier header shorter.
static bool copy_table(const RoySemantics *theirs, RoySemantics *ours, Error *error) {
  if (theirs->version != ROY_MODEL_VERSION)
    return FAIL(error, "it was built for version %u of roy/model.h, and this is version %d",
                theirs->version, ROY_MODEL_VERSION);
  if (theirs->size < offsetof(RoySemantics, initial_count))
    return FAIL(error, "its table's size is not sizeof(RoySemantics)");
  memcpy(ours, theirs, theirs->size < sizeof *ours ? theirs->size : sizeof *ours);
  return true;
}

static const char *find_gap(const RoySemantics *table) {
  const unsigned kind = table->characteristics;
  const bool constrains = table->invariant && table->guard && table->clock_bounds;
  if (!table->compile || !table->initial)
    return "it needs compile and initial";
  if (!(table->next && (table->actions || table->draw)) && !table->successors)
    return "it needs actions and next, or draw and next, or successors";
  if (table->draw && !table->next)
    return "draw needs next";
  if (!constrains && (table->invariant || table->guard || table->clock_bounds))
    return "invariant, guard and clock_bounds go together";
  if (constrains && !(kind & ROY_TIMED && table->actions && table->next))
    return "clock constraints need ROY_TIMED, actions and next";
  if (kind & ROY_TIMED && !constrains && !table->draw)
    return "ROY_TIMED needs draw, or else invariant, guard and clock_bounds";
  if (kind & ROY_RATES && !(kind & ROY_STOCHASTIC))
    return "ROY_RATES needs ROY_STOCHASTIC";
  if (kind & ROY_GAME && !table->owner)
    return "ROY_GAME needs owner";
  return kind >= ROY_SYMBOLIC << 1 ? "it has an unknown characteristic" : NULL;
}

static bool load(const char *path, Model *model, Error *error) {
  const RoySemantics *const table = find_table(path, error);
  if (!table || !copy_table(table, &model->table, error))
    return false;
  const char *const gap = find_gap(&model->table);
  if (gap)
    return FAIL(error, "its table is incomplete: %s", gap);
  model->semantics = "plug-in";
  model->self = model->table.compile(&model->context->public);
  return true;
}

static bool read_plugin(const ModelFile *file, Model *model, Error *error) {
  if (load(file->path, model, error))
    return true;
  error_prefix(error, "%s: ", file->path);
  return false;
}

// Nothing is recognised by its contents, since loading it runs its code.
const Family plugin_family = {
    .readers =
        (const Reader[]){{"plugin", (const char *const[]){".so", NULL}, NULL, read_plugin}, {0}},
    .semantics = (const Semantics[]){{"plug-in", CAN_ACT}, {0}},
};
