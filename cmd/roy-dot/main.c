#include "core/command.h"
#include "core/each_record.h"
#include "core/output.h"
#include "graph/dot.h"

static bool take(void *drawing, const Json *record, Error *error) {
  return drawing_add(drawing, record, error);
}

static bool run(Texts *files, Drawing *drawing, Error *error) {
  files_or_stdin(files);
  if (!each_record(files, take, drawing, error))
    return false;
  if (drawing->nodes.count == 0)
    return FAIL(error, "the input has no node or edge records; commands write them with --graph");
  drawing_write(drawing, output_buffer());
  return true;
}

int main(int argc, char **argv) {
  Texts files = {0};
  Drawing drawing = {0};
  const Option options[] = {{"down", 0, NULL, "lay the graph out downwards, not left to right",
                             .flag = &drawing.downwards},
                            {0}};
  const Command command = {"roy-dot", "[OPTION]... [FILE]...",
                           "Turn node and edge records into Graphviz DOT.", options, &files};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(run(&files, &drawing, &error), NULL, &error);
  drawing_free(&drawing);
  command_free(&command);
  return status;
}
