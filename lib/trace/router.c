#include "trace/router.h"

static uint64_t hash_of(Span name) { return span_hash(name) | 1; }

static Route *find_route(const Router *router, uint64_t hash, Span name) {
  for (size_t slot = (size_t)(hash >> 1);; slot++) {
    Route *const route = &router->routes[slot & (router->slot_count - 1)];
    if (!route->hash ||
        (route->hash == hash && (!route->feed || span_equal(route->feed->trace.name, name))))
      return route;
  }
}

// An endless stream of traces must not grow the table for ever, so old names are forgotten.
static void make_room(Router *router) {
  if (router->routes && 2 * router->route_count < router->slot_count)
    return;
  const bool forgets =
      router->route_count - router->open_count > ROUTER_REMEMBERED_TRACES && !router->interleaved;
  Route *const old = router->routes;
  const size_t old_count = old ? router->slot_count : 0;
  router->slot_count = !old_count ? 16 : forgets ? old_count : 2 * old_count;
  router->routes = allocate(router->slot_count, sizeof *router->routes);
  router->route_count = 0;
  for (size_t i = 0; i < old_count; i++)
    if (old[i].feed || (old[i].hash && !forgets)) {
      *find_route(router, old[i].hash, old[i].feed ? old[i].feed->trace.name : span_of("")) =
          old[i];
      router->route_count++;
    }
  free(old);
}

static Feed *open_trace(Router *router, Span name) {
  Feed *const feed = feed_begin(name, router->file, router->plan, router->sink);
  *(router->newest ? &router->newest->next : &router->oldest) = feed;
  router->newest = feed;
  router->open_count++;
  return feed;
}

static void fail_resumed(Feed *feed, uint64_t line) {
  Error fault;
  error_set(&fault,
            "trace \"%.*s\" resumes after it was taken to be over, so its earlier answer covers "
            "only a part of it; give --interleaved if its rows alternate with other traces'",
            SPAN_ARGS(feed->trace.name));
  feed_fail(feed, line, fault.message);
}

static Feed *select_trace(Router *router, Span name, uint64_t line) {
  if (!name.length)
    name = span_of(router->name);
  if (router->current && span_equal(router->current->trace.name, name))
    return router->current;
  make_room(router);
  const uint64_t hash = hash_of(name);
  Route *const route = find_route(router, hash, name);
  const bool is_known = route->hash != 0;
  router->interleaved |= is_known || router->plan->query->settings->interleaved;
  router->route_count += !is_known;
  if (!route->feed) {
    Feed *const feed = open_trace(router, name);
    *route = (Route){hash, feed};
    if (is_known)
      fail_resumed(feed, line);
  }
  return router->current = route->feed;
}

static bool close_oldest(Router *router, Error *error) {
  Feed *const feed = router->oldest;
  const bool ended = feed_end(feed, error);
  find_route(router, hash_of(feed->trace.name), feed->trace.name)->feed = NULL;
  router->oldest = feed->next;
  router->newest = router->oldest ? router->newest : NULL;
  router->current = router->current == feed ? NULL : router->current;
  router->open_count--;
  feed_free(feed);
  return ended;
}

static void fail_open_traces(Router *router, uint64_t line, const char *message) {
  for (Feed *feed = router->interleaved ? router->oldest : router->current; feed; feed = feed->next)
    feed_fail(feed, line, message);
}

static void blame_open_traces(Router *router) {
  if (router->orphan.fault)
    fail_open_traces(router, router->orphan.line, router->orphan.fault);
}

void router_fail(Router *router, uint64_t line, const char *message) {
  if (!router->current)
    select_trace(router, span_of(""), line);
  blame_open_traces(router);
  fail_open_traces(router, line, message);
}

static void take_orphan(Router *router, const Segment *segment) {
  const uint64_t line = router->lines + segment->line;
  const Span name = segment->name;
  Feed *const named =
      name.length && router->routes ? find_route(router, hash_of(name), name)->feed : NULL;
  if (named && (named == router->current || router->interleaved)) {
    feed_fail(named, line, segment->fault);
    return;
  }
  Orphan *const orphan = &router->orphan;
  if (!orphan->fault) {
    orphan->fault = span_copy(span_of(segment->fault));
    orphan->line = line;
    buffer_add(&orphan->name, name);
  }
  if (!name.length || !span_equal(name, buffer_span(&orphan->name)))
    blame_open_traces(router);
}

// A spreadsheet's merged cells name a trace on its first row only.
static bool lacks_name(const Router *router, const Segment *segment) {
  return !segment->name.length && !router->plan->is_json && router->current &&
         !span_is(router->current->trace.name, router->name);
}

static Feed *feed_for(Router *router, const Segment *segment) {
  const uint64_t line = router->lines + segment->line;
  Orphan *const orphan = &router->orphan;
  if (orphan->fault && !span_equal(segment->name, buffer_span(&orphan->name)))
    blame_open_traces(router);
  if (!lacks_name(router, segment))
    select_trace(router, segment->name, line);
  else if (router->plan->query->settings->missing != MISSING_HOLD)
    feed_fail(router->current, line,
              "this row names no trace; --missing hold gives it to the one above, and --split '' "
              "reads the file as one trace");
  if (orphan->fault)
    feed_fail(router->current, orphan->line, orphan->fault);
  free(orphan->fault);
  orphan->fault = NULL;
  orphan->name.length = 0;
  return router->current;
}

// One row each of two traces is how alternating rows begin, so that alone ends neither.
static bool oldest_is_over(const Router *router, bool about_to_wait) {
  if (router->interleaved || router->oldest == router->current)
    return false;
  if (router->open_count > ROUTER_OPEN_TRACES && !about_to_wait)
    return router->oldest->trace.rows > 1 || router->open_count > 64 * (size_t)ROUTER_OPEN_TRACES;
  return about_to_wait && (router->oldest->trace.rows != 1 || router->current->trace.rows > 1);
}

static bool close_finished(Router *router, bool about_to_wait, Error *error) {
  if (router->any_resumes && oldest_is_over(router, about_to_wait)) {
    router->interleaved = router->any_resumes(router);
    router->any_resumes = NULL;
  }
  while (oldest_is_over(router, about_to_wait))
    if (!close_oldest(router, error))
      return false;
  return true;
}

static bool take_segment(Router *router, Chunk *chunk, Segment *segment, Error *error) {
  if (segment->is_orphan) {
    take_orphan(router, segment);
    return true;
  }
  Feed *const feed = feed_for(router, segment);
  return close_finished(router, false, error) &&
         feed_segment(feed, chunk, segment, router->lines, error);
}

// Someone is watching a live stream, and should hear of a fault at once.
static bool end_failed(Router *router, Error *error) {
  for (Feed *feed = router->oldest; feed; feed = feed->next)
    if (feed->fault && !feed_end(feed, error))
      return false;
  return true;
}

bool router_take(Router *router, Chunk *chunk, Error *error) {
  for (size_t i = 0; i < chunk->segments.count; i++)
    if (!take_segment(router, chunk, &chunk->segments.items[i], error))
      return false;
  router->lines += chunk->line_count;
  if (!router->may_wait)
    return true;
  return close_finished(router, true, error) &&
         (!router->plan->query->live || end_failed(router, error));
}

bool router_is_done(const Router *router) {
  if (router->is_scout)
    return router->interleaved;
  return router->plan->split.source == NO_SOURCE && router->current && router->current->fault;
}

bool router_finish(Router *router, Error *error) {
  if (!router->current)
    router_fail(router, 0, "the trace has no rows");
  blame_open_traces(router);
  while (router->oldest)
    if (!close_oldest(router, error))
      return false;
  return true;
}

void router_free(Router *router) {
  while (router->oldest) {
    Feed *const feed = router->oldest;
    router->oldest = feed->next;
    feed_free(feed);
  }
  free(router->routes);
  free(router->orphan.fault);
  buffer_free(&router->orphan.name);
}
