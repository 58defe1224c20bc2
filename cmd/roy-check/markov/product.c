#include "product.h"

#include "attractor.h"
#include "automaton.h"
#include "components.h"
#include "solve.h"

enum { BYTES_PER_PAIR = 64, BYTES_PER_BRANCH = 24, PAIRS_BETWEEN_LOOKS = 4096 };

// The automaton has yet to read the model's state.
typedef struct {
  uint32_t model, automaton;
  AutomatonStep step;
} Pairing;

// Each decided state of the automaton is one pair, of the same number, that loops on itself.
typedef struct {
  const Measuring *measuring;
  Automaton *automaton;
  ARRAY(Pairing) pairs;
  ARRAY(uint32_t *) numbers; // by the automaton's state, then the model's; 0 or NULL for none
  size_t choices, branches;
  uint64_t bytes;
  Process process;
} Product;

static uint32_t pair_number(Product *product, uint32_t model, uint32_t automaton) {
  if (automaton < AUTOMATON_DECIDED)
    return automaton;
  const uint32_t model_count = product->measuring->matrix->process.state_count;
  while (product->numbers.count <= automaton)
    PUSH(product->numbers, NULL);
  if (!product->numbers.items[automaton]) {
    product->numbers.items[automaton] = allocate(model_count, sizeof(uint32_t));
    product->bytes += model_count * sizeof(uint32_t);
  }
  uint32_t *const number = &product->numbers.items[automaton][model];
  if (!*number) {
    *number = (uint32_t)product->pairs.count;
    PUSH(product->pairs, (Pairing){model, automaton});
  }
  return *number;
}

static Product product_new(const Measuring *measuring, Automaton *automaton) {
  Product product = {measuring, automaton, .choices = AUTOMATON_DECIDED,
                     .branches = AUTOMATON_DECIDED};
  for (uint32_t state = 0; state < AUTOMATON_DECIDED; state++)
    PUSH(product.pairs, (Pairing){0, state, {state, state == AUTOMATON_HOLDS}});
  return product;
}

static void product_free(Product *product) {
  for (size_t i = 0; i < product->numbers.count; i++)
    free(product->numbers.items[i]);
  free(product->numbers.items);
  free(product->pairs.items);
  process_free(&product->process);
}

static uint64_t letter_of(const Measuring *measuring, uint32_t state) {
  uint64_t letter = 0;
  for (size_t i = 0; i < measuring->question->formula.literal_count; i++)
    letter |= (uint64_t)measuring->literals[i][state] << i;
  return letter;
}

static bool fits(const Product *product) {
  return product->branches < UINT32_MAX && product->pairs.count < UINT32_MAX / 2 &&
         product->bytes + BYTES_PER_PAIR * product->pairs.count +
                 BYTES_PER_BRANCH * product->branches <=
             product->measuring->effort.memory;
}

static bool find_pairs(Product *product) {
  const Measuring *const measuring = product->measuring;
  const Process *const source = &measuring->matrix->process;
  for (size_t i = AUTOMATON_DECIDED; i < product->pairs.count; i++) {
    const Pairing pair = product->pairs.items[i];
    AutomatonStep step;
    if (!automaton_step(product->automaton, pair.automaton, letter_of(measuring, pair.model),
                        &step))
      return false;
    product->pairs.items[i].step = step;
    const uint32_t first = process_state_branch(source, pair.model),
                   end = process_state_branch(source, pair.model + 1);
    for (uint32_t b = first; b < end; b++)
      pair_number(product, source->target[b], step.next);
    product->choices += process_choices_of(source, pair.model);
    product->branches += end - first;
    if (!fits(product) || (i % PAIRS_BETWEEN_LOOKS == 0 && effort_spent(&measuring->effort)))
      return false;
  }
  return true;
}

static void add_choices(Product *product, Pairing pair) {
  const Process *const source = &product->measuring->matrix->process;
  if (pair.step.next < AUTOMATON_DECIDED) {
    process_add_branch(&product->process, pair.step.next, 1);
    process_end_choice(&product->process);
    return;
  }
  const uint32_t *const numbers = product->numbers.items[pair.step.next];
  for (uint32_t c = source->first_choice[pair.model]; c < source->first_choice[pair.model + 1];
       c++) {
    for (uint32_t b = source->first_branch[c]; b < source->first_branch[c + 1]; b++)
      process_add_branch(&product->process, numbers[source->target[b]], source->weight[b]);
    process_end_choice(&product->process);
  }
}

// Builds all that can be reached from the pairs so far.
static bool product_build(Product *product) {
  if (!find_pairs(product))
    return false;
  product->process = process_with_room(product->pairs.count, product->choices, product->branches);
  for (size_t i = 0; i < product->pairs.count; i++) {
    add_choices(product, product->pairs.items[i]);
    process_end_state(&product->process);
  }
  return true;
}

static EndComponents all_end_components(const Process *process, const Predecessors *predecessors) {
  bool *const usable = allocate(process->choice_count, sizeof *usable);
  return end_components_of(process, predecessors, memset(usable, true, process->choice_count));
}

// By pair: whether some strategy meets breakpoints for ever, with probability 1.
static bool *find_provable(const Product *product) {
  const Process *const process = &product->process;
  Predecessors predecessors = predecessors_of(process);
  EndComponents components = all_end_components(process, &predecessors);
  bool *const provable = allocate(process->state_count, sizeof *provable);
  for (uint32_t i = 0; i < components.first[components.count]; i++)
    provable[components.states[i]] = product->pairs.items[components.states[i]].step.breakpoint;
  end_components_free(&components);
  Role *const role = allocate(process->state_count, sizeof *role);
  uint32_t *const choice = allocate(process->state_count, sizeof *choice);
  memset(role, ROLE_MAXIMISE, process->state_count);
  attract_surely(&(Attraction){process, &predecessors, role, ROLE_MAXIMISE, .choice = choice},
                 provable);
  free(choice);
  free(role);
  predecessors_free(&predecessors);
  return provable;
}

// Adds the pairs from which a pair's claims are watched. Given `provable`, says whether one is.
static bool watch_claims(Product *watched, Pairing pair, const bool *provable) {
  bool any = false;
  for (size_t i = 0; i < automaton_claim_count(watched->automaton, pair.automaton); i++) {
    const uint32_t number =
        pair_number(watched, pair.model, automaton_watch(watched->automaton, pair.automaton, i));
    any |= provable && provable[number];
  }
  return any;
}

// Almost every run ends in an end component, so claims need to be watched only from those.
static bool *find_goals(const Product *product) {
  Predecessors predecessors = predecessors_of(&product->process);
  EndComponents components = all_end_components(&product->process, &predecessors);
  predecessors_free(&predecessors);
  const uint32_t count = components.first[components.count];
  Product watched = product_new(product->measuring, product->automaton);
  for (uint32_t i = 0; i < count && fits(&watched); i++)
    watch_claims(&watched, product->pairs.items[components.states[i]], NULL);
  bool *const provable = product_build(&watched) ? find_provable(&watched) : NULL;
  bool *const goals = provable ? allocate(product->pairs.count, sizeof *goals) : NULL;
  for (uint32_t i = 0; goals && i < count; i++) {
    const uint32_t pair = components.states[i];
    goals[pair] =
        pair == AUTOMATON_HOLDS || watch_claims(&watched, product->pairs.items[pair], provable);
  }
  free(provable);
  product_free(&watched);
  end_components_free(&components);
  return goals;
}

static Bounds *reach_goals(const Product *product, const bool *goals) {
  const Measuring *const measuring = product->measuring;
  const bool negated = measuring->question->path.negated;
  Problem problem = {.process = &product->process,
                     .top = 1,
                     .staying_is_top = negated,
                     .role = allocate(product->pairs.count, sizeof(Role)),
                     .value = allocate(product->pairs.count, sizeof(Bounds))};
  for (size_t i = 0; i < product->pairs.count; i++) {
    problem.role[i] = goals[i] ? ROLE_FIXED : measuring->question->role;
    problem.value[i] = bounds_exactly(goals[i] != negated);
  }
  problem_solve(&problem, &measuring->effort);
  const uint32_t count = measuring->matrix->process.state_count;
  const uint32_t *const starts = product->numbers.items[product->automaton->start];
  Bounds *const values = allocate(count, sizeof *values);
  for (uint32_t state = 0; state < count; state++)
    values[state] = starts[state] ? problem.value[starts[state]] : (Bounds){0, 1};
  free(problem.role);
  free(problem.value);
  return values;
}

Bounds *product_solve(const Measuring *measuring) {
  Automaton automaton = automaton_new(&measuring->question->formula);
  Product product = product_new(measuring, &automaton);
  for (uint32_t state = 0; state < measuring->matrix->process.state_count; state++)
    if (state == 0 || !measuring->wanted || measuring->wanted[state])
      pair_number(&product, state, automaton.start);
  bool *const goals = product_build(&product) ? find_goals(&product) : NULL;
  Bounds *const values = goals ? reach_goals(&product, goals) : NULL;
  free(goals);
  product_free(&product);
  automaton_free(&automaton);
  return values;
}
