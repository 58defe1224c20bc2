#include "model/explore/chunk.h"

static Expansion expand_state(Chunk *chunk, const Explorer *explorer, size_t thread, void *worker,
                              StateId id) {
  const Visitor *const visitor = &explorer->visitor;
  const Packed state = store_state(&explorer->store, id);
  Successors *const out = &chunk->successors;
  const size_t first = out->edges.count;
  if (explorer->store.subsumes && store_is_covered(&explorer->store, id))
    return EXPAND_OK;
  if (!visitor->prune || !visitor->prune(visitor->context, thread, worker, state)) {
    const Expansion expansion = explorer->space->expand(worker, state, out, &chunk->error);
    if (expansion != EXPAND_OK)
      return expansion;
  }
  if (!visitor->inspect)
    return EXPAND_OK;
  Visit visit = {id, state, out->edges.items + first, out->edges.count - first};
  const size_t noted = chunk->notes.length;
  if (!visitor->inspect(visitor->context, thread, worker, &visit, &chunk->notes, &chunk->error))
    return EXPAND_FAULT;
  if (visitor->trim) {
    visit.note = (Span){buffer_span(&chunk->notes).text + noted, chunk->notes.length - noted};
    out->edges.count = first + visitor->trim(visitor->context, &visit);
  }
  return EXPAND_OK;
}

void frontier_chunk_expand(Chunk *chunk, const Explorer *explorer, size_t thread, void *worker) {
  Successors *const out = &chunk->successors;
  out->edges.count = out->words.count = chunk->notes.length = chunk->ends.count = 0;
  RESERVE(out->edges, 1);
  chunk->trouble = EXPAND_OK;
  for (size_t i = 0; i < chunk->count; i++) {
    const size_t before = out->edges.count;
    chunk->trouble = expand_state(chunk, explorer, thread, worker, (StateId)(chunk->first + i));
    if (chunk->trouble != EXPAND_OK) {
      out->edges.count = before;
      break;
    }
    PUSH(chunk->ends, (ChunkEnd){(uint32_t)out->edges.count, (uint32_t)chunk->notes.length});
  }
  RESERVE(chunk->missing, out->edges.count + 1);
  chunk->missing.count = store_find_all(&explorer->store, out, chunk->missing.items);
}

static bool add_targets(Explorer *explorer, Chunk *chunk, Missing *missing, size_t end) {
  StateId *const parents = explorer->parents.bytes;
  const size_t before = explorer->store.count;
  const bool fits = store_add_missing(&explorer->store, &chunk->successors, missing, end);
  // One write too many is harmless, and spares a branch on whether any state is new.
  size_t id = before;
  if (parents)
    do
      parents[id] = (StateId)explorer->recorded;
    while (++id < explorer->store.count);
  return fits;
}

static bool is_over_budget(const Explorer *explorer) {
  const size_t parents = explorer->parents.bytes ? explorer->store.count * sizeof(StateId) : 0;
  const size_t visitor = explorer->visitor.bytes ? *explorer->visitor.bytes : 0;
  return store_bytes(&explorer->store) + parents + visitor > explorer->budget.memory;
}

// The budget is checked at fixed states, so that where it stops does not depend on the threads.
Exploration frontier_chunk_record(Chunk *chunk, Explorer *explorer) {
  const Visitor *const visitor = &explorer->visitor;
  const Store *const store = &explorer->store;
  const char *const notes = buffer_span(&chunk->notes).text;
  Missing missing = {chunk->missing.items, chunk->missing.items + chunk->missing.count};
  ChunkEnd start = {0, 0};
  for (size_t i = 0; i < chunk->ends.count; start = chunk->ends.items[i++]) {
    const ChunkEnd end = chunk->ends.items[i];
    const StateId id = (StateId)explorer->recorded;
    if (store->subsumes && store_is_covered(store, id)) {
      while (missing.next < missing.end && *missing.next < end.edges)
        missing.next++;
      explorer->recorded++;
      continue;
    }
    if ((id % 16 == 15 && is_over_budget(explorer)) ||
        !add_targets(explorer, chunk, &missing, end.edges))
      return EXPLORE_OUT_OF_MEMORY;
    explorer->recorded++;
    explorer->edge_count += end.edges - start.edges;
    if (!visitor->record)
      continue;
    const Visit visit = {id,
                         store_state(store, id),
                         chunk->successors.edges.items + start.edges,
                         end.edges - start.edges,
                         {notes + start.note, end.note - start.note}};
    if (!visitor->record(visitor->context, &visit))
      return EXPLORE_STOPPED;
  }
  return EXPLORE_PAUSED;
}

size_t frontier_chunk_bytes(const Chunk *chunk) {
  return chunk->successors.edges.count * sizeof(Edge) +
         chunk->successors.words.count * sizeof(uint64_t);
}

void chunk_release(Chunk *chunk) {
  free(chunk->ends.items);
  free(chunk->missing.items);
  successors_free(&chunk->successors);
  buffer_free(&chunk->notes);
}
