#include "model/explore/dbm.h"

#include <math.h>

DbmPacking dbm_packing(int32_t most, bool any_strict) {
  const DbmBound lowest = dbm_bound(-most, any_strict);
  const unsigned shift = !any_strict;
  const uint64_t highest_code = (uint64_t)(dbm_bound(most, false) - lowest) >> shift;
  return (DbmPacking){lowest, bits_for(highest_code + 1), shift};
}

// The code of all ones is DBM_NONE.
void dbm_pack(Dbm dbm, DbmPacking packing, uint64_t *words) {
  const uint64_t none = bits_mask(packing.width);
  BitWriter writer = {words};
  for (size_t i = 0; i < dbm.size; i++)
    for (size_t j = 0; j < dbm.size; j++) {
      const uint64_t code = (uint64_t)(*dbm_at(dbm, i, j) - packing.lowest) >> packing.shift;
      if (i != j)
        bits_put(&writer, code < none ? code : none, packing.width);
    }
  bits_finish(&writer);
}

void dbm_unpack(Dbm dbm, DbmPacking packing, const uint64_t *words) {
  const uint64_t none = bits_mask(packing.width);
  BitReader reader = {words};
  for (size_t i = 0; i < dbm.size; i++)
    for (size_t j = 0; j < dbm.size; j++) {
      if (i == j) {
        *dbm_at(dbm, i, j) = DBM_ZERO;
        continue;
      }
      const uint64_t code = bits_take(&reader, packing.width);
      *dbm_at(dbm, i, j) =
          code == none ? DBM_NONE : (DbmBound)(code << packing.shift) + packing.lowest;
    }
}

double dbm_scale_for(double scale, double value) {
  if (scale == 0 || isinf(value))
    return scale;
  for (int64_t power = (int64_t)scale; power <= 1000000; power *= 10)
    if (round(value * (double)power) / (double)power == value)
      return (double)power;
  return 0;
}
