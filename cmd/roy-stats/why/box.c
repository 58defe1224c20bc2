// Hill climbing: each step sets, moves or drops the condition on one input. It starts from no
// condition, and from the best corners of pairs of inputs, for causes that no input shows alone.
#include "box.h"

#include "corners.h"

#include <math.h>

enum { MAX_STEPS = 16, NO_CONDITION = MAX_CONDITIONS };

// What a box's description costs: nats, and the number of its comparisons.
typedef struct {
  double nats;
  size_t terms;
} Price;

typedef struct {
  Box box;
  double score;
} Candidate;

typedef struct {
  const Subset *subset;
  size_t *chosen; // room for a list of rows
  double *merit;  // of each input alone
} Search;

double concentration(Cell inside, Cell all) {
  if (inside.hits * all.rows <= all.hits * inside.rows)
    return 0;
  return cell_entropy(all) - cell_entropy(inside) - cell_entropy(cell_less(all, inside));
}

// With many rows any comparison is worth its nats, so each must also add 2% to keep rules short.
static double score_of(const Search *search, Cell inside, Price price) {
  return concentration(inside, search->subset->all) / (1 + 0.02 * (double)price.terms) - price.nats;
}

static const Feature *feature_at(const Search *search, size_t index) {
  return &search->subset->features->varying.items[index];
}

static Price with_terms(const Search *search, Price price, size_t terms, size_t choices) {
  const double inputs = (double)search->subset->features->varying.count;
  const double nats = log(inputs) + (double)terms * (1 + log((double)choices));
  return terms ? (Price){price.nats + nats, price.terms + terms} : price;
}

static Price with_stretch(const Search *search, Price price, size_t feature, size_t first,
                          size_t last) {
  const Feature *const input = feature_at(search, feature);
  const size_t ends = (size_t)(first > 0) + (last + 1 < input->number_bins);
  const bool needs_a_term = ends == 0 && feature_levels(input) > 0;
  return with_terms(search, price, ends + needs_a_term, 2 * input->coarse_numbers);
}

static Price with_levels(const Search *search, Price price, size_t feature, size_t admitted) {
  const Feature *const input = feature_at(search, feature);
  const size_t others = input->bin_count - admitted;
  return with_terms(search, price, admitted < others ? admitted : others, feature_levels(input));
}

static Price with_condition(const Search *search, Price price, const Condition *condition) {
  if (!condition->on_levels)
    return with_stretch(search, price, condition->feature, condition->first, condition->last);
  size_t admitted = 0;
  for (size_t bin = 0; bin < MAX_BINS; bin++)
    admitted += condition->admits[bin];
  return with_levels(search, price, condition->feature, admitted);
}

Condition condition_stretch(size_t feature, size_t first, size_t last) {
  Condition condition = {.feature = feature, .first = first, .last = last};
  for (size_t bin = first; bin <= last; bin++)
    condition.admits[bin] = true;
  return condition;
}

// A box less the condition on one input, and the rows in it by that input's bins.
typedef struct {
  Box box;
  Price price;
  size_t feature;
  Cell cells[MAX_BINS];
} Opening;

static void offer(Candidate *best, const Opening *opening, Condition condition, double score) {
  if (score <= best->score)
    return;
  *best = (Candidate){opening->box, score};
  best->box.conditions[best->box.count++] = condition;
}

// Moves each end in turn to its best place, beginning with ends[moving].
static void try_stretches(const Search *search, const Opening *opening, size_t moving,
                          Candidate *best) {
  const size_t count = feature_at(search, opening->feature)->number_bins;
  Cell sums[MAX_BINS + 1] = {{0, 0}};
  for (size_t bin = 0; bin < count; bin++)
    sums[bin + 1] = cell_sum(sums[bin], opening->cells[bin]);
  size_t ends[2] = {0, count - 1};
  double top = -INFINITY;
  for (int round = 0; round < 3; round++, moving = 1 - moving) {
    size_t trial[2] = {ends[0], ends[1]};
    const size_t from = moving ? ends[0] : 0, to = moving ? count - 1 : ends[1];
    for (trial[moving] = from; trial[moving] <= to; trial[moving]++) {
      const Price price =
          with_stretch(search, opening->price, opening->feature, trial[0], trial[1]);
      const double score = score_of(search, cell_less(sums[trial[1] + 1], sums[trial[0]]), price);
      if (score > top) {
        top = score;
        ends[moving] = trial[moving];
      }
    }
  }
  offer(best, opening, condition_stretch(opening->feature, ends[0], ends[1]), top);
}

static void try_levels(const Search *search, const Opening *opening, Candidate *best) {
  const Feature *const input = feature_at(search, opening->feature);
  uint8_t order[MAX_BINS];
  cells_by_rate(opening->cells + input->number_bins, feature_levels(input), order);
  Condition condition = {.feature = opening->feature, .on_levels = true};
  Cell inside = {0, 0};
  for (size_t i = 0; i < feature_levels(input) && i + 1 < input->bin_count; i++) {
    const size_t bin = input->number_bins + order[i];
    condition.admits[bin] = true;
    inside = cell_sum(inside, opening->cells[bin]);
    const Price price = with_levels(search, opening->price, opening->feature, i + 1);
    offer(best, opening, condition, score_of(search, inside, price));
  }
}

// Lists the rows in the box as search->chosen.
static size_t choose_rows(const Search *search, const Box *box) {
  size_t count = search->subset->count;
  for (size_t i = 0; i < count; i++)
    search->chosen[i] = i;
  for (const Condition *condition = box->conditions; condition < box->conditions + box->count;
       condition++) {
    const uint8_t *const bins = subset_bins(search->subset, condition->feature);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      search->chosen[kept] = search->chosen[i];
      kept += condition->admits[bins[search->chosen[i]]];
    }
    count = kept;
  }
  return count;
}

static void try_feature(const Search *search, Opening *opening, size_t rows, Candidate *best) {
  const Subset *const subset = search->subset;
  const uint8_t *const bins = subset_bins(subset, opening->feature);
  uint32_t counts[MAX_BINS][2] = {{0}};
  for (size_t i = 0; i < rows; i++)
    counts[bins[search->chosen[i]]][subset->hits[search->chosen[i]]]++;
  Cell inside = {0, 0};
  for (size_t bin = 0; bin < MAX_BINS; bin++) {
    opening->cells[bin] = (Cell){counts[bin][1], counts[bin][0] + counts[bin][1]};
    inside = cell_sum(inside, opening->cells[bin]);
  }
  // An end at the edge of the range is free, so this must win a tie with a condition that is none.
  const double without = score_of(search, inside, opening->price);
  if (without > best->score)
    *best = (Candidate){opening->box, without};
  for (size_t end = 0; end < 2 && feature_at(search, opening->feature)->number_bins; end++)
    try_stretches(search, opening, end, best);
  try_levels(search, opening, best);
}

static Opening opening_of(const Search *search, const Box *box, size_t dropped) {
  Opening opening = {0};
  for (size_t i = 0; i < box->count; i++) {
    if (i == dropped)
      continue;
    opening.box.conditions[opening.box.count++] = box->conditions[i];
    opening.price = with_condition(search, opening.price, &box->conditions[i]);
  }
  return opening;
}

static bool has_condition_on(const Box *box, size_t feature) {
  for (size_t i = 0; i < box->count; i++)
    if (box->conditions[i].feature == feature)
      return true;
  return false;
}

static Candidate best_neighbour(const Search *search, const Candidate *from) {
  Candidate best = *from;
  for (size_t i = 0; i < from->box.count; i++) {
    Opening opening = opening_of(search, &from->box, i);
    opening.feature = from->box.conditions[i].feature;
    try_feature(search, &opening, choose_rows(search, &opening.box), &best);
  }
  if (from->box.count == MAX_CONDITIONS)
    return best;
  Opening opening = opening_of(search, &from->box, NO_CONDITION);
  const size_t rows = choose_rows(search, &opening.box);
  for (; opening.feature < search->subset->features->varying.count; opening.feature++)
    if (!has_condition_on(&from->box, opening.feature))
      try_feature(search, &opening, rows, &best);
  return best;
}

static Candidate climb(const Search *search, const Box *start) {
  Candidate at = {*start, -INFINITY};
  for (int step = 0; step < MAX_STEPS; step++) {
    const Candidate next = best_neighbour(search, &at);
    if (next.score <= at.score + 1e-9)
      break;
    at = next;
  }
  return at;
}

static void rate_inputs(const Search *search) {
  Opening opening = {0};
  const size_t rows = choose_rows(search, &opening.box);
  for (; opening.feature < search->subset->features->varying.count; opening.feature++) {
    Candidate alone = {0};
    try_feature(search, &opening, rows, &alone);
    search->merit[opening.feature] = alone.score;
  }
}

Box box_search(const Subset *subset) {
  Search search = {.subset = subset,
                   .chosen = allocate(subset->count, sizeof(size_t)),
                   .merit = allocate(subset->features->varying.count, sizeof(double))};
  rate_inputs(&search);
  const Corners corners = corners_find(subset, search.merit);
  Candidate best = climb(&search, &(Box){0});
  for (size_t i = 0; i < CORNER_COUNT; i++) {
    const Candidate found = corners.boxes[i].count ? climb(&search, &corners.boxes[i]) : best;
    if (found.score > best.score)
      best = found;
  }
  free(search.chosen);
  free(search.merit);
  return best.score > 0 ? best.box : (Box){0};
}
