// A car nears a crossing at x = 0 while a pedestrian walks across along y. It brakes on what noisy
// sensors say of the range and of the pedestrian's place, and about once in 65,000 runs it hits.
#include "noise.h"

#include <roy/simulator.h>
#include <stdio.h>

static const double DT = 0.2;

static double x, speed; // the car's
static double y, pace;  // the pedestrian's
static double range;    // the car's filtered estimate of -x
static int steps;

void roy_initialize(void) {
  x = -35;
  speed = 12;
  y = -4;
  pace = 1;
  range = 35;
  steps = 0;
}

static double braking(double seen_y) {
  const double needed = speed * speed / (2 * fmax(range - 2.5, 0.1));
  return fabs(seen_y) < 3.5 && needed > 3 ? fmin(needed, 6) : 0;
}

RoyStep roy_update(uint32_t seed) {
  uint64_t noise = seed;
  const double pace_noise = noise_normal(&noise);
  const double range_noise = noise_normal(&noise);
  const double place_noise = noise_normal(&noise);
  pace += 0.1 * pace_noise;
  y += pace * DT;
  range += 0.3 * (-x + (0.5 + 0.1 * fabs(x)) * range_noise - range);
  speed = fmax(speed - braking(y + 0.5 * place_noise) * DT, 0);
  x += speed * DT;
  range -= speed * DT;
  steps++;
  const double dist = hypot(fmax(-x, 0), fmax(fabs(y) - 1, 0));
  const double logprob = normal_log_density(pace_noise) + normal_log_density(range_noise) +
                         normal_log_density(place_noise);
  return (RoyStep){.logprob = logprob, .event = dist == 0, .dist = dist};
}

bool roy_is_terminal(void) { return x > 4 || speed == 0 || steps == 30; }

const char *roy_state(void) {
  static char json[160];
  snprintf(json, sizeof json, "{\"x\":%.17g,\"speed\":%.17g,\"y\":%.17g,\"range\":%.17g}", x, speed,
           y, range);
  return json;
}
