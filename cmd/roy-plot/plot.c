#include "roy-plot/plot.h"

#include "core/command.h"
#include "core/output.h"
#include "proc/run.h"
#include "roy-plot/gather.h"
#include "roy-plot/script.h"
#include "roy-plot/thin.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

const char *const medium_names[] = {"svg", "png", "pdf", "text", NULL};

static bool choose_medium(const PlotSettings *settings, Medium *medium, Error *error) {
  *medium = (Medium)settings->medium;
  if (*medium != MEDIUM_AUTO)
    return true;
  if (!settings->output) {
    *medium = output_is_terminal() && !settings->script ? MEDIUM_TEXT : MEDIUM_SVG;
    return true;
  }
  const char *const dot = strrchr(settings->output, '.');
  for (Medium known = MEDIUM_SVG; dot && known <= MEDIUM_TEXT; known++)
    if (span_is_caseless(span_of(dot + 1), known == MEDIUM_TEXT ? "txt" : medium_names[known]))
      *medium = known;
  return *medium != MEDIUM_AUTO ||
         FAIL(error, "%s: the name must end in .svg, .png, .pdf or .txt, or else give --format",
              settings->output);
}

static size_t text_columns(void) {
  struct winsize size;
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= 40;
  return !known ? 80 : size.ws_col < 140 ? size.ws_col : 140;
}

static bool adjust(const PlotSettings *settings, Chart *chart, Error *error) {
  chart->x.is_log = settings->log_x && !chart->x.categories.count && !chart->x.is_fixed;
  chart->y.is_log = settings->log_y && !chart->y.categories.count;
  chart_fit(chart);
  if (!isnan(settings->choices.from))
    chart->x.low = settings->choices.from;
  if (!isnan(settings->choices.until))
    chart->x.high = settings->choices.until;
  if (!(chart->x.low < chart->x.high) || (chart->x.is_log && chart->x.low <= 0))
    return FAIL(error, "the x axis cannot run from %g to %g", chart->x.low, chart->x.high);
  chart_thin(chart);
  return true;
}

// gnuplot pads its text to a full page.
static void trim_page(Buffer *page) {
  Buffer trimmed = {0};
  for (Span rest = buffer_span(page); rest.length;) {
    const Span line = span_cut(&rest, '\n');
    const Span ink = span_trim(line);
    if (ink.length)
      buffer_printf(&trimmed, "%.*s\n", (int)(ink.text + ink.length - line.text), line.text);
  }
  buffer_free(page);
  *page = trimmed;
}

static bool render(Span script, Medium medium, const char *output, Error *error) {
  static const char *const words[] = {"gnuplot", "--default-settings", NULL};
  Program program = {0};
  Outcome outcome = {0};
  bool succeeded = program_from_words(&program, words, error) &&
                   run_program(&program, &(RunSettings){script}, &outcome, error);
  if (succeeded && outcome.kind != OUTCOME_OK) {
    Buffer cause = {0};
    outcome_describe(&outcome, &cause);
    succeeded = FAIL(error, "gnuplot %s", buffer_string(&cause));
    buffer_free(&cause);
  }
  if (medium == MEDIUM_TEXT)
    trim_page(&outcome.out);
  if (succeeded && output)
    succeeded = file_write(output, buffer_span(&outcome.out), error);
  else if (succeeded)
    buffer_add(output_buffer(), buffer_span(&outcome.out));
  outcome_free(&outcome);
  program_free(&program);
  return succeeded;
}

static bool publish(const PlotSettings *settings, const Figure *figure, Medium medium,
                    Error *error) {
  if (settings->title) {
    figure->charts.items[0]->title.length = 0;
    buffer_add_text(&figure->charts.items[0]->title, settings->title);
  }
  for (size_t i = 0; i < figure->charts.count; i++)
    if (!adjust(settings, figure->charts.items[i], error))
      return false;
  if (settings->script) {
    script_write(figure, (Page){medium, text_columns(), settings->output}, output_buffer());
    return true;
  }
  Buffer script = {0};
  script_write(figure, (Page){medium, text_columns()}, &script);
  const bool succeeded = render(buffer_span(&script), medium, settings->output, error);
  buffer_free(&script);
  return succeeded;
}

bool plot_run(PlotSettings *settings, Error *error) {
  files_or_stdin(&settings->files);
  settings->choices.is_named = settings->view != VIEW_AUTO;
  Medium medium;
  Figure figure = {0};
  const bool succeeded =
      trace_settings_check(&settings->choices.trace, error) &&
      choose_medium(settings, &medium, error) &&
      gather_figure(&settings->files, settings->view, &settings->choices, &figure, error) &&
      publish(settings, &figure, medium, error);
  figure_free(&figure);
  return succeeded;
}
