#include "extrapolate.h"

#define MOST_LEAP 100

static double best_leap(const Pair *now, const Pair *earlier, size_t count) {
  Pair sum = {0, 0}, earlier_sum = {0, 0};
  for (size_t i = 0; i < count; i++) {
    sum += now[i];
    earlier_sum += earlier[i];
  }
  const double ratio = sum[0] / sum[1];
  const double earlier_mean = (earlier_sum[0] - ratio * earlier_sum[1]) / (double)count;
  double product = 0, square = 0, most = MOST_LEAP;
  for (size_t i = 0; i < count; i++) {
    const double excess = now[i][0] - ratio * now[i][1];
    const double fall = earlier[i][0] - ratio * earlier[i][1] - earlier_mean - excess;
    product += excess * fall;
    square += fall * fall;
    for (int lane = 0; lane < 2; lane++)
      if (2 * most * (earlier[i][lane] - now[i][lane]) > now[i][lane])
        most = now[i][lane] / (2 * (earlier[i][lane] - now[i][lane]));
  }
  return product > 0 && square > 0 ? lesser(product / square, most) : 0;
}

double extrapolate(Pair *now, Pair *earlier, size_t count) {
  const double leap = best_leap(now, earlier, count);
  for (size_t i = 0; i < count; i++)
    earlier[i] = now[i] += leap * (now[i] - earlier[i]);
  return leap;
}
