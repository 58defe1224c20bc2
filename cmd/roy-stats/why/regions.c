#include "regions.h"

#include "stats/distribution.h"

// More rows than this of one outcome barely sharpen the search.
enum { MAX_SEARCHED = 60000 };

static const double FALSE_REGION_RISK = 1e-3;

// Of all the hits. A region that adds fewer is a sliver along the edge of an earlier one.
static const double LEAST_NEW_SHARE = 0.03;

typedef struct {
  const Features *features;
  const uint8_t *outcomes;
  const uint64_t *lots;
  bool *covered; // by an earlier region
  Regions regions;
} Hunt;

static bool confirms(const Hunt *hunt, size_t row) { return hunt->lots[row] & 1; }

static Subset searching_rows(const Hunt *hunt) {
  const size_t rows = hunt->features->rows;
  uint64_t counts[OUTCOME_COUNT] = {0};
  for (size_t row = 0; row < rows; row++)
    counts[hunt->outcomes[row]] += !confirms(hunt, row) && !hunt->covered[row];
  uint8_t *const outcomes = allocate(rows, 1);
  for (size_t row = 0; row < rows; row++) {
    const double draw = (double)(hunt->lots[row] >> 11) * 0x1p-53;
    const bool taken = !confirms(hunt, row) && !hunt->covered[row] &&
                       draw * (double)counts[hunt->outcomes[row]] < MAX_SEARCHED;
    outcomes[row] = taken ? hunt->outcomes[row] : OUTCOME_UNKNOWN;
  }
  const Subset subset = subset_of(hunt->features, outcomes, hunt->regions.rarer);
  free(outcomes);
  return subset;
}

static Cell hits_of(const Hunt *hunt, Tally tally) {
  return (Cell){(double)(hunt->regions.rarer == OUTCOME_YES ? tally.yes : tally.no),
                (double)(tally.yes + tally.no)};
}

// `added` is the part of the rows that were `left` by earlier regions that lies in this one.
static bool is_confirmed(Cell added, Cell left, Cell all) {
  if (added.hits < LEAST_NEW_SHARE * all.hits || added.hits * all.rows <= all.hits * added.rows)
    return false;
  // Were the inputs irrelevant, the hits would fall anywhere among the rows.
  const double chance = binomial_cdf((uint64_t)(left.hits - added.hits), (uint64_t)left.hits,
                                     1 - added.rows / left.rows);
  return chance <= FALSE_REGION_RISK;
}

static bool confirm(Hunt *hunt, const Rule *rule) {
  Tally inside = {0}, added = {0}, left = {0};
  for (size_t row = 0; row < hunt->features->rows; row++) {
    const bool admitted = rule_admits(rule, row), was_covered = hunt->covered[row];
    const Outcome outcome = hunt->outcomes[row];
    hunt->covered[row] |= admitted;
    if (!confirms(hunt, row))
      continue;
    if (admitted)
      tally_add(&inside, outcome);
    if (!was_covered)
      tally_add(&left, outcome);
    if (admitted && !was_covered)
      tally_add(&added, outcome);
  }
  Regions *const regions = &hunt->regions;
  if (!is_confirmed(hits_of(hunt, added), hits_of(hunt, left), hits_of(hunt, regions->confirming)))
    return false;
  regions->found[regions->count++] = (Region){*rule, inside};
  return true;
}

static bool find_next(Hunt *hunt) {
  Subset subset = searching_rows(hunt);
  const Box box = cell_entropy(subset.all) > 0 ? box_search(&subset) : (Box){0};
  const Rule rule = rule_of(&box, &subset);
  subset_free(&subset);
  return rule.count > 0 && confirm(hunt, &rule);
}

Regions regions_find(const Features *features, const uint8_t *outcomes, const uint64_t *lots) {
  Hunt hunt = {features, outcomes, lots, allocate(features->rows, sizeof(bool))};
  Tally all = {0};
  for (size_t row = 0; row < features->rows; row++) {
    tally_add(&all, outcomes[row]);
    if (confirms(&hunt, row))
      tally_add(&hunt.regions.confirming, outcomes[row]);
  }
  hunt.regions.rarer = all.yes < all.no ? OUTCOME_YES : OUTCOME_NO;
  while (hunt.regions.count < MAX_REGIONS && find_next(&hunt))
    continue;
  free(hunt.covered);
  return hunt.regions;
}
