#include "trace/table.h"

#include "core/blocks.h"
#include "trace/csv_rows.h"
#include "trace/json_rows.h"

enum { PIECE_BYTES = 128 << 10, CACHE_LINE = 64 };

typedef struct {
  _Alignas(CACHE_LINE) Chunk chunk;
  CsvRows csv;
  JsonRows json;
  Span block, unfinished;
} Worker;

typedef struct {
  Worker workers[TABLE_MAX_THREADS];
  const CsvLayout *layout;
  Router *router;
  Buffer quoted; // a record whose quoted cell goes on in the next block
  bool sink_failed;
} Table;

static void parse_block(void *context, size_t thread, Span block) {
  Table *const table = context;
  Worker *const worker = &table->workers[thread];
  chunk_clear(&worker->chunk);
  worker->block = block;
  if (table->layout)
    worker->unfinished = csv_rows_parse(&worker->csv, table->layout, block, &worker->chunk);
  else
    json_rows_parse(&worker->json, block, &worker->chunk);
}

// The block was parsed as if it began outside quotes, which was wrong.
static void parse_again(Table *table, size_t thread) {
  Worker *const worker = &table->workers[thread];
  buffer_add(&table->quoted, worker->block);
  if (memchr(worker->block.text, '"', worker->block.length)) {
    parse_block(table, thread, buffer_span(&table->quoted));
    return;
  }
  chunk_clear(&worker->chunk);
  worker->unfinished = buffer_span(&table->quoted);
}

static ReadStatus apply_block(void *context, size_t thread, Error *error) {
  Table *const table = context;
  Worker *const worker = &table->workers[thread];
  const bool continues = table->quoted.length > 0;
  if (continues)
    parse_again(table, thread);
  table->sink_failed = !router_take(table->router, &worker->chunk, error);
  if (table->sink_failed)
    return READ_FAILED;
  if (continues)
    buffer_drop_front(&table->quoted, table->quoted.length - worker->unfinished.length);
  else if (worker->unfinished.length)
    buffer_add(&table->quoted, worker->unfinished);
  const bool gives_up = table->quoted.length > TABLE_MAX_QUOTED_BYTES;
  return gives_up || router_is_done(table->router) ? READ_END : READ_OK;
}

static bool tell_idle(void *context, Error *error) {
  Table *const table = context;
  const TraceSink *const sink = table->router->sink;
  for (Feed *feed = table->router->oldest; feed && !table->sink_failed; feed = feed->next)
    table->sink_failed = !feed->fault && !sink->idle(sink->context, &feed->trace, error);
  return !table->sink_failed;
}

static Span take_piece(Span *text) {
  const char *const end = text->length > PIECE_BYTES
                              ? memchr(text->text + PIECE_BYTES, '\n', text->length - PIECE_BYTES)
                              : NULL;
  const Span piece = {text->text, end ? (size_t)(end - text->text) + 1 : text->length};
  *text = (Span){text->text + piece.length, text->length - piece.length};
  return piece;
}

static bool read_all(Table *table, Span head, Lines *lines, size_t threads, Error *error) {
  while (head.length) {
    parse_block(table, 0, take_piece(&head));
    const ReadStatus status = apply_block(table, 0, error);
    if (status != READ_OK)
      return status == READ_END;
  }
  const BlockWork work = {table, threads < TABLE_MAX_THREADS ? threads : TABLE_MAX_THREADS,
                          parse_block, apply_block, table->router->sink->idle ? tell_idle : NULL};
  return !lines || blocks_run(lines, &work, error);
}

bool table_read(Span head, Lines *lines, const CsvLayout *layout, size_t threads, Router *router,
                Error *error) {
  Table table = {.layout = layout, .router = router};
  for (size_t i = 0; i < TABLE_MAX_THREADS; i++)
    table.workers[i].chunk.plan = router->plan;
  const bool read = read_all(&table, head, lines, threads, error);
  const bool stopped = !read && (table.sink_failed || error->reader_gone);
  if (!read && !stopped)
    router_fail(router, 0, error->message);
  if (!stopped && table.quoted.length)
    router_fail(router, router->lines + 1, "a quote that opens on this line is never closed");
  for (size_t i = 0; i < TABLE_MAX_THREADS; i++) {
    chunk_free(&table.workers[i].chunk);
    csv_rows_free(&table.workers[i].csv);
    json_rows_free(&table.workers[i].json);
  }
  buffer_free(&table.quoted);
  return !stopped;
}
