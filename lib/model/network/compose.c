// What a network is, given what its parts are.
#include "model/network/semantics.h"

static const uint64_t MOST_INITIAL_STATES = UINT32_MAX;

// Facts about the parts together.
typedef struct {
  unsigned characteristics; // that any has
  bool branches;            // some part lists its branches
  bool opaque;              // some part's chance or timing shows only in simulation
  bool chooses;             // some part has choices to which it gives no probabilities
  bool rewards;
} Survey;

static bool survey_part(Network *network, Part *part, Survey *survey, Error *error) {
  const unsigned features = model_features(&part->model);
  const bool hides_time = features & ROY_TIMED && !(features & CAN_CONSTRAIN);
  const bool hides_chance = features & ROY_STOCHASTIC && !(features & CAN_BRANCH);
  part->self_timed =
      features & CAN_DRAW && !(features & CAN_CONSTRAIN) && (hides_time || hides_chance);
  if (features & ROY_GAME && network->game)
    return FAIL(error, "\"%s\" and \"%s\" are both games, and a state can have only one owner",
                network->game->name.text, part->name.text);
  network->game = features & ROY_GAME ? part : network->game;
  const uint64_t count = model_initial_count(&part->model);
  if (count == 0 || count > MOST_INITIAL_STATES / network->initial_count)
    return FAIL(error, "\"%s\" leaves the network with no initial state, or with more than 2^32",
                part->name.text);
  network->initial_count *= count;
  survey->characteristics |= part->model.table.characteristics | (part->self_timed ? ROY_TIMED : 0);
  survey->branches |= (features & CAN_BRANCH) != 0;
  survey->opaque |= hides_time || hides_chance;
  survey->chooses |= !(features & ROY_STOCHASTIC);
  survey->rewards |= (features & CAN_REWARD) != 0;
  return true;
}

static bool bind_labels(Network *network, Error *error) {
  const Names *const actions = &network->context->actions;
  if (actions->count + 2 >= (size_t)1 << NETWORK_LABEL_BITS)
    return FAIL(error, "a network has fewer than 2^%d actions", NETWORK_LABEL_BITS);
  network->bound = allocate(actions->count + 1, sizeof *network->bound);
  for (size_t i = 0; i < network->synchronisations.count; i++) {
    const Synchronisation *const synchronisation = &network->synchronisations.items[i];
    for (size_t j = 0; j < synchronisation->participants.count; j++) {
      const Participant participant = synchronisation->participants.items[j];
      for (size_t k = 0; k <= participant.whole_count; k++)
        network->bound[participant_label(&participant, k)] = true;
      if (network->parts[participant.part].self_timed)
        return FAIL(error, "\"%s\" cannot be synchronised, since its model draws its own steps",
                    actions->items[participant.label].text);
    }
  }
  return true;
}

// In continuous time a choice is settled by a race. Beside a chain in discrete time, nothing
// settles it, and the network is a decision process. Rates beside decisions are no probabilities.
static unsigned characteristics_of(Survey survey) {
  const unsigned kind = survey.characteristics;
  const bool open = survey.chooses && survey.branches && !survey.opaque &&
                    (kind & (ROY_STOCHASTIC | ROY_RATES | ROY_TIMED)) == ROY_STOCHASTIC;
  if (kind & ROY_RATES && kind & ROY_DECISIONS && !survey.opaque)
    return kind & ~(unsigned)ROY_STOCHASTIC;
  return kind | (open ? ROY_DECISIONS : 0);
}

static void drop_capabilities(RoySemantics *table, Survey survey, bool game) {
  const bool timed = table->characteristics & ROY_TIMED;
  if (survey.opaque) {
    table->invariant = NULL;
    table->guard = NULL;
    table->clock_bounds = NULL;
  }
  table->successors = survey.branches && !survey.opaque ? table->successors : NULL;
  table->reward = survey.rewards ? table->reward : NULL;
  table->owner = game ? table->owner : NULL;
  table->draw = timed || (survey.opaque && survey.branches) ? table->draw : NULL;
  table->delay = table->draw ? table->delay : NULL;
}

bool network_compose(Network *network, Model *model, Error *error) {
  Survey survey = {0};
  network->initial_count = 1;
  network->end_clock = network->context->clocks.count;
  for (size_t i = 0; i < network->part_count; i++) {
    Part *const part = &network->parts[i];
    if (!part->absorbed && !survey_part(network, part, &survey, error))
      return false;
    model->every_initial |= part->model.every_initial;
    model->halts_time |= part->model.halts_time;
  }
  if (model->halts_time && survey.characteristics & ROY_RATES)
    survey.characteristics |= ROY_TIMED;
  model->table.characteristics = characteristics_of(survey);
  network->whole = *model;
  drop_capabilities(&model->table, survey, network->game != NULL);
  return bind_labels(network, error);
}

void network_disturb(const Model *model, const RoyState *before, RoyState *after) {
  const Network *const network = model->self;
  for (size_t i = 0; i < network->part_count; i++) {
    const Model *const part = &network->parts[i].model;
    if (part->disturb && !network->parts[i].absorbed)
      part->disturb(part, before, after);
  }
}

void network_free(Network *network) {
  for (size_t i = 0; i < network->part_count; i++) {
    model_release(&network->parts[i].model);
    model_source_close(&network->parts[i].source);
  }
  for (size_t i = 0; i < network->synchronisations.count; i++)
    free(network->synchronisations.items[i].participants.items);
  free(network->parts);
  free(network->shared.items);
  free(network->synchronisations.items);
  free(network->bound);
  arena_free(&network->arena);
}
