// Strongly connected components and maximal end components (de Alfaro) of a process.
#ifndef ROY_MARKOV_COMPONENTS_H
#define ROY_MARKOV_COMPONENTS_H

#include "problem.h"

// Visits the components among the states that are not fixed, each after all that it leads to. The
// last of `states` is the one by which the component was entered; the visitor may reorder them.
// `cut`, by branch, may be NULL.
typedef void ComponentVisitor(void *context, uint32_t *states, uint32_t count);
void components_visit(const Process *process, const Role *role, const bool *cut,
                      ComponentVisitor *visit, void *context);

// Puts a component in reverse breadth-first order, which keeps neighbours close in memory and lets
// a sweep see most successors' new values. `local` is NOWHERE throughout, before and after.
void component_order(const Process *process, uint32_t *states, uint32_t count, uint32_t *local);

// True if a few sweeps show that all states form one component, which for states numbered breadth
// first is far quicker than a search. False proves nothing.
bool component_is_plainly_whole(const Process *process);

// The sets of states in which some strategy stays for ever and visits every state.
typedef struct {
  uint32_t count;
  uint32_t *first;  // by component, and one more for the end
  uint32_t *states; // component after component
  bool *inside;     // by choice: it belongs to one
} EndComponents;

// Takes over `usable`, by choice, and narrows it to `inside`.
EndComponents end_components_of(const Process *process, const Predecessors *predecessors,
                                bool *usable);
void end_components_free(EndComponents *components);

#endif
