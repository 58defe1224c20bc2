// The dates of the joins in one strongly connected component.
//
// A run that enters the component at a join on a loop of c ticks could first go round that loop any
// number of times. So wherever it is at date d, it can also be at d + c, and all its dates follow
// from the earliest for each join and each remainder by c: a shortest-path search. This is the idea
// of Sawa, "Efficient construction of semilinear representations of languages accepted by unary
// nondeterministic finite automata", 2013.
#ifndef ROY_MCTI_LOOPS_H
#define ROY_MCTI_LOOPS_H

#include "roy-mcti/dates.h"
#include "roy-mcti/skeleton.h"

typedef struct {
  const Skeleton *skeleton;
  const uint32_t *component_of; // by join
  const uint32_t *place_of;     // by join: its place among its component's members
  const uint32_t *members;
  uint32_t count;
} Component;

// `dates`, by join, holds the arrivals from outside, and is completed. False, with nothing done, if
// that would take more than `room` dates.
bool loops_solve(const Component *component, Dates *dates, size_t room);

#endif
