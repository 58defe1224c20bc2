// Some semantics compose in a way of their own. A time net's transition starts its clock when all
// of its parts are enabled, which no product of the parts can express.
#include "model/network/network.h"

typedef ARRAY(Fusion) Fusions;

static const uint32_t *keep_labels(Network *network, const uint32_t *labels, size_t count) {
  const size_t size = count * sizeof *labels;
  return count ? memcpy(arena_allocate(&network->arena, size), labels, size) : NULL;
}

static void add_fusion(Network *network, Fusions *fusions, uint32_t label, const uint32_t *members,
                       size_t count) {
  for (size_t i = 0; i < fusions->count; i++)
    if (fusions->items[i].label == label)
      return;
  PUSH(*fusions, (Fusion){label, keep_labels(network, members, count), count});
}

static bool belongs(const Network *network, size_t host, size_t part) {
  return network->parts[part].model.fuse == network->parts[host].model.fuse;
}

// The host stands in for those that it absorbs. One action alone stays as it is, for the others.
static void rewrite(Network *network, uint32_t host, Synchronisation *synchronisation,
                    Fusions *fusions) {
  uint32_t *const members = allocate(synchronisation->participants.count, sizeof *members);
  size_t inside = 0, outside = 0;
  for (size_t i = 0; i < synchronisation->participants.count; i++) {
    const Participant participant = synchronisation->participants.items[i];
    if (belongs(network, host, participant.part))
      members[inside++] = participant.label;
    else
      synchronisation->participants.items[outside++] = participant;
  }
  synchronisation->participants.count = outside;
  const uint32_t label = inside == 1 && outside ? members[0] : synchronisation->label;
  if (inside)
    add_fusion(network, fusions, label, members, inside);
  if (inside && outside)
    PUSH(synchronisation->participants, (Participant){host, label});
  free(members);
}

static bool fuse_into(Network *network, uint32_t host, Error *error) {
  Fusions fusions = {0};
  for (size_t i = 0; i < network->synchronisations.count; i++)
    rewrite(network, host, &network->synchronisations.items[i], &fusions);
  ARRAY(const Model *) others = {0};
  for (size_t i = host + 1; i < network->part_count; i++)
    if (belongs(network, host, i)) {
      PUSH(others, &network->parts[i].model);
      network->parts[i].absorbed = true;
    }
  Model *const model = &network->parts[host].model;
  const bool ok =
      model->fuse(model, others.items, others.count, fusions.items, fusions.count, error);
  free(others.items);
  free(fusions.items);
  return ok;
}

static void find_wholes(Network *network, Participant *participant) {
  const Context *const context = network->context;
  bool *const marked = allocate(context->actions.count, sizeof *marked);
  marked[participant->label] = true;
  context_mark_wholes(context, marked);
  ARRAY(uint32_t) wholes = {0};
  for (size_t i = 0; i < context->joined.count; i++) {
    const uint32_t whole = context->joined.items[i].whole;
    if (marked[whole])
      PUSH(wholes, whole);
    marked[whole] = false;
  }
  participant->wholes = keep_labels(network, wholes.items, wholes.count);
  participant->whole_count = wholes.count;
  free(wholes.items);
  free(marked);
}

static void record_joins(Network *network) {
  for (size_t i = 0; network->context->joined.count && i < network->synchronisations.count; i++)
    for (size_t j = 0; j < network->synchronisations.items[i].participants.count; j++)
      find_wholes(network, &network->synchronisations.items[i].participants.items[j]);
  for (size_t i = 0; i < network->synchronisations.count; i++) {
    const Synchronisation *const synchronisation = &network->synchronisations.items[i];
    for (size_t j = 0; j < synchronisation->participants.count; j++)
      for (size_t k = 0; k <= synchronisation->participants.items[j].whole_count; k++)
        PUSH(network->context->joined,
             (Joined){participant_label(&synchronisation->participants.items[j], k),
                      synchronisation->label});
  }
}

bool network_fuse(Network *network, Error *error) {
  record_joins(network);
  for (uint32_t i = 0; i < network->part_count; i++)
    if (network->parts[i].model.fuse && !network->parts[i].absorbed &&
        !fuse_into(network, i, error))
      return false;
  return true;
}
