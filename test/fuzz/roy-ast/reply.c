// A reply that is accepted gives a reward that can be ranked, and states that can be written.
#include "roy-ast/simulator/reply.h"
#include "../fuzz.h"
#include "core/output.h"
#include "roy-ast/rows.h"

enum { OFFERED = 50 };

static void use(Episode *episode, Format format) {
  Random random = random_stream(0, 0, 0);
  seeds_fill(&episode->seeds, OFFERED, &random);
  episode_summarize(episode);
  if (isnan(episode->reward))
    abort();
  Rows rows = rows_start(format);
  Error error;
  rows_write(&rows, "path1", episode, FIRST, &error);
  rows_free(&rows);
  output_buffer()->length = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer line = {0};
  buffer_add_text(&line, size % 2 ? "{\"steps\":[{\"prob\":1,\"event\":false," : "");
  buffer_add(&line, (Span){(const char *)data, size});
  buffer_add_text(&line, size % 2 ? "}]}" : "");
  JsonParser *const parser = json_parser_new();
  Episode episode = {0};
  Error error;
  const Json *const reply = json_parse(parser, buffer_span(&line), &error);
  if (reply && reply_read(reply, OFFERED, true, &episode.runs[FIRST], &error) &&
      episode_length(&episode))
    use(&episode, (Format)(size % 3));
  episode_free(&episode);
  json_parser_free(parser);
  buffer_free(&line);
  return 0;
}
