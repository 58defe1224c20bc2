#include "model/net/family.h"

#include "model/net/class_graph.h"
#include "model/net/pnml.h"
#include "model/net/table.h"
#include "model/net/tina.h"

static bool read_net(const ModelFile *file, bool (*read)(const ModelFile *, Net *, Error *),
                     Model *model, Error *error) {
  model->self = allocate(1, sizeof(Net));
  model->table.release = net_release;
  if (!read(file, model->self, error))
    return false;
  if (!net_finish(model->self, model->context, error)) {
    error_prefix(error, "%s: ", file->path);
    return false;
  }
  net_install(model);
  return true;
}

static bool read_tina(const ModelFile *file, Model *model, Error *error) {
  return read_net(file, tina_read, model, error);
}

static bool read_pnml(const ModelFile *file, Model *model, Error *error) {
  return read_net(file, pnml_read, model, error);
}

enum {
  NET = CAN_ACT | CAN_DRAW,
  BY_CLASSES = QUERY_ON_THE_FLY | QUERY_LINEAR | QUERY_DEADLINE,
  BY_MARKINGS = QUERY_ON_THE_FLY | QUERY_LINEAR | QUERY_BRANCHING | QUERY_CONTROL
};

const Family net_family = {
    .readers =
        (const Reader[]){
            {"net", (const char *const[]){".net", ".tpn", NULL}, tina_recognises, read_tina},
            {"pnml", (const char *const[]){".pnml", ".xml", NULL}, pnml_recognises, read_pnml},
            {0}},
    .semantics = (const Semantics[]){{"pn", NET},
                                     {"tpn", NET | ROY_TIMED | CAN_DELAY},
                                     {"marking-graph", CAN_EXPLORE},
                                     {"class-graph", CAN_EXPLORE | ROY_SYMBOLIC},
                                     {0}},
    .translations =
        (const Translation[]){
            {"markings", {"pn", .kinds = BY_MARKINGS}, "marking-graph", 0, marking_graph_translate},
            {"classes", {"tpn", .kinds = BY_CLASSES}, "class-graph", 0, class_graph_translate},
            {"deadlines", {"pn", .kinds = QUERY_DEADLINE}, "class-graph", 0, class_graph_translate},
            {0}},
};
