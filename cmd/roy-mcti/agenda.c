#include "roy-mcti/agenda.h"

// Moves on to the earliest date in a bucket, which spreads it over the lower ones.
static void spread(Agenda *agenda, size_t bucket) {
  const Arrival *const arrivals = agenda->buckets[bucket].items;
  const size_t count = agenda->buckets[bucket].count;
  agenda->now = NEVER;
  for (size_t i = 0; i < count; i++)
    if (arrivals[i].date < agenda->now)
      agenda->now = arrivals[i].date;
  for (size_t i = 0; i < count; i++)
    agenda_add(agenda, arrivals[i]);
  agenda->buckets[bucket].count = 0;
}

bool agenda_take(Agenda *agenda, Arrival *arrival) {
  size_t bucket = 0;
  while (agenda->buckets[bucket].count == 0)
    if (++bucket == AGENDA_BUCKETS)
      return false;
  if (bucket)
    spread(agenda, bucket);
  *arrival = agenda->buckets[0].items[--agenda->buckets[0].count];
  return true;
}

void agenda_clear(Agenda *agenda) {
  for (size_t bucket = 0; bucket < AGENDA_BUCKETS; bucket++)
    agenda->buckets[bucket].count = 0;
  agenda->now = 0;
}

void agenda_free(Agenda *agenda) {
  for (size_t bucket = 0; bucket < AGENDA_BUCKETS; bucket++)
    free(agenda->buckets[bucket].items);
  *agenda = (Agenda){0};
}
