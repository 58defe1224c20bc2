#include "model/network/family.h"

#include "model/network/semantics.h"
#include "model/picture.h"
#include "model/probe.h"

// A part knows its own further names, such as formulas and locations, without its prefix.
static const Term *resolve(const Model *model, const Scope *scope, const Expr *expr, Error *error) {
  const Network *const network = model->self;
  const bool named = expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX;
  Expr inner = *expr;
  const Span instance = named ? span_cut(&inner.name, '.') : span_of("");
  const bool own = named && inner.name.length && !span_is(inner.name, "deadlock");
  for (size_t i = 0; own && i < network->part_count; i++) {
    const Model *const part = &network->parts[i].model;
    const Term *const term = part->resolve && span_equal(network->parts[i].name, instance)
                                 ? part->resolve(part, scope, &inner, error)
                                 : NULL;
    if (term)
      return term;
  }
  return model_resolve_usual(scope, expr, error);
}

static void draw_structure(const Model *model, Buffer *out) {
  const Network *const network = model->self;
  for (size_t i = 0; i < network->part_count; i++) {
    const Model *const part = &network->parts[i].model;
    const Span name = network->parts[i].name;
    if (!part->draw_structure)
      picture_node(out, (PictureNode){name, name, "box"});
    else if (!network->parts[i].absorbed)
      part->draw_structure(part, out);
  }
}

static bool has_fused_whole(const Network *network) {
  for (size_t i = 1; i < network->part_count; i++)
    if (!network->parts[i].absorbed)
      return false;
  return network->parts[0].model.fuse != NULL;
}

// The network is then a model of that semantics, with all of its routes.
static void become_part(Model *model, Network *network) {
  Model container = *model;
  *model = network->parts[0].model;
  network->parts[0].model.self = NULL;
  model_release(&container);
}

static bool read_network(const ModelFile *file, Model *model, Error *error) {
  Network *const network = allocate(1, sizeof *network);
  network->context = model->context;
  model->semantics = "network";
  model->self = network;
  model->table = network_semantics;
  model->resolve = resolve;
  model->disturb = network_disturb;
  if (!network_read(file, network, error))
    return false;
  if (!network_fuse(network, error) || !network_compose(network, model, error)) {
    error_prefix(error, "%s: ", file->path);
    return false;
  }
  for (size_t i = 0; i < network->part_count; i++)
    model->draw_structure =
        network->parts[i].model.draw_structure ? draw_structure : model->draw_structure;
  if (has_fused_whole(network))
    become_part(model, network);
  return true;
}

static bool recognises(Span text) { return span_starts_with(span_trim(text), "{"); }

const Family network_family = {
    .readers =
        (const Reader[]){
            {"network", (const char *const[]){".json", NULL}, recognises, read_network}, {0}},
    .semantics = (const Semantics[]){{"network", CAN_ACT | CAN_CONSTRAIN | CAN_BRANCH}, {0}},
};
