#include "core/names.h"

#include "core/memory.h"

// Open addressing, at most half full. A slot holds a name's number plus one.
static uint32_t *slot_of(const Names *names, Span name) {
  const size_t mask = names->slot_count - 1;
  size_t at = span_hash(name) & mask;
  while (names->slots[at] && !span_equal(names->items[names->slots[at] - 1], name))
    at = (at + 1) & mask;
  return &names->slots[at];
}

static void double_slots(Names *names) {
  free(names->slots);
  names->slot_count = names->slot_count ? 2 * names->slot_count : 16;
  names->slots = allocate(names->slot_count, sizeof *names->slots);
  for (size_t i = 0; i < names->count; i++)
    *slot_of(names, names->items[i]) = (uint32_t)(i + 1);
}

size_t names_add(Names *names, Span name) {
  if (2 * names->count >= names->slot_count)
    double_slots(names);
  uint32_t *const slot = slot_of(names, name);
  if (*slot == 0) {
    PUSH(*names, (Span){span_copy(name), name.length});
    *slot = (uint32_t)names->count;
  }
  return *slot - 1;
}

size_t names_find(const Names *names, Span name) {
  const uint32_t slot = names->count ? *slot_of(names, name) : 0;
  return slot ? slot - 1 : NAME_ABSENT;
}

void names_suggest(const Names *names, Span wrong, Error *error) {
  Suggestion suggestion = {.wrong = wrong};
  for (size_t i = 0; i < names->count; i++)
    suggestion_consider(&suggestion, names->items[i]);
  error_suggest(error, &suggestion);
}

void names_free(Names *names) {
  for (size_t i = 0; i < names->count; i++)
    free((char *)names->items[i].text);
  free(names->items);
  free(names->slots);
  *names = (Names){0};
}
