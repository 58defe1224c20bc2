#include "core/command.h"
#include "roy-plot/gather.h"
#include "roy-plot/plot.h"
#include "roy-plot/script.h"

#include <math.h>

int main(int argc, char **argv) {
  PlotSettings settings = {.view = VIEW_AUTO,
                           .medium = MEDIUM_AUTO,
                           .choices = {.from = NAN, .until = NAN, .trace = trace_settings()}};
  Choices *const choices = &settings.choices;
  const char *view_names[VIEW_COUNT + 1] = {NULL};
  for (size_t i = 0; i < VIEW_COUNT; i++)
    view_names[i] = views[i]->name;
  const Option options[] = {
      {"output", 'o', "FILE", "write a .svg, .png, .pdf or .txt file", .text = &settings.output},
      {"format", 0, "FORMAT",
       "svg, png, pdf or text (default: by -o; else text on a terminal, or svg)",
       .choice = &settings.medium, .choices = medium_names},
      {"script", 0, NULL, "print the gnuplot script, and do not run it", .flag = &settings.script},
      {"plot", 0, "KIND",
       "traces, effects, means, estimates, regions, sweep, witnesses, coverage, paths, timeline or "
       "scatter (default: by the records)",
       .choice = &settings.view, .choices = view_names},
      {"x-axis", 'x', "NAME", "the input, constant or column along the bottom",
       .text = &choices->x},
      {"y-axis", 'y', "NAME", "the input up the side, or a column to draw", .texts = &choices->y},
      {"pred", 0, "NAME", "show only this pred", .text = &choices->pred},
      {"from", 0, "X", "start the x axis here", .number = &choices->from, .least = -1e300,
       .most = 1e300},
      {"until", 0, "X", "end the x axis here", .number = &choices->until, .least = -1e300,
       .most = 1e300},
      {"log-x", 0, NULL, "make the x axis logarithmic", .flag = &settings.log_x},
      {"log-y", 0, NULL, "make the y axis logarithmic", .flag = &settings.log_y},
      {"title", 0, "TEXT", "replace the title", .text = &settings.title},
      trace_option(&choices->trace, TRACE_OPTION_TIME),
      trace_option(&choices->trace, TRACE_OPTION_SPLIT),
      trace_option(&choices->trace, TRACE_OPTION_INTERLEAVED),
      trace_option(&choices->trace, TRACE_OPTION_DECIMAL),
      trace_option(&choices->trace, TRACE_OPTION_DATES),
      option_jobs(&choices->trace.threads),
      {0}};
  const Command command = {"roy-plot", "[OPTION]... [FILE]...",
                           "Turn records or traces into a picture, through gnuplot.", options,
                           &settings.files};
  Error error = {0};
  int status;
  if (command_start(&command, argc, argv, &status))
    status = command_finish(plot_run(&settings, &error), NULL, &error);
  command_free(&command);
  return status;
}
