#include "roy-sample/stream.h"

#include "core/options.h"
#include "core/output.h"
#include "core/threads.h"

#include <stdatomic.h>
#include <unistd.h>

enum { BATCH_BYTES = 128 << 10, MOST_THREADS = 4 };

typedef struct {
  const JobForm *forms; // one job of each for every id
  size_t form_count;
  const Campaign *campaign;
  uint64_t ids, batch_ids, batches;
  size_t threads;
  Turns turns;
  atomic_bool failed;
  Error *error;
} Stream;

static void make_batch(const Stream *stream, uint64_t batch, Buffer *out) {
  const uint64_t first = batch * stream->batch_ids;
  for (uint64_t i = first; i < stream->ids && i - first < stream->batch_ids; i++)
    for (size_t form = 0; form < stream->form_count; form++)
      job_add_line(&stream->forms[form], stream->campaign->shard + i * stream->campaign->shards,
                   out);
}

static void write_batches(void *context, size_t thread) {
  Stream *const stream = context;
  Buffer lines = {0};
  for (uint64_t batch = thread; batch < stream->batches; batch += stream->threads) {
    lines.length = 0;
    make_batch(stream, batch, &lines);
    turns_await(&stream->turns, batch);
    const bool failed = stream->failed || !write_all(STDOUT_FILENO, buffer_span(&lines),
                                                     "standard output", stream->error);
    stream->failed = failed;
    turns_pass(&stream->turns);
    if (failed)
      break;
  }
  buffer_free(&lines);
}

static uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

static bool stream_together(const JobForm *forms, size_t form_count, const Campaign *campaign,
                            Error *error) {
  Stream stream = {forms,          form_count,           campaign,
                   .batch_ids = 1, .turns = TURNS_START, .error = error};
  if (campaign->count <= campaign->shard)
    return true;
  stream.ids = divide_up(campaign->count - campaign->shard, campaign->shards);

  Buffer one = {0};
  make_batch(&stream, 0, &one);
  stream.batch_ids = divide_up(BATCH_BYTES, one.length + 1);
  buffer_free(&one);

  stream.batches = divide_up(stream.ids, stream.batch_ids);
  stream.threads = stream.batches < MOST_THREADS ? 1 : processors_available();
  if (stream.threads > MOST_THREADS)
    stream.threads = MOST_THREADS;
  return threads_run(stream.threads, write_batches, &stream, error) && !stream.failed;
}

bool stream_jobs(const JobForm *forms, size_t form_count, const Campaign *campaign, Error *error) {
  if (campaign->count == COUNT_ENDLESS)
    return stream_together(forms, form_count, campaign, error);
  for (size_t i = 0; i < form_count; i++)
    if (!stream_together(&forms[i], 1, campaign, error))
      return false;
  return true;
}
