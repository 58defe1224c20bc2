#include "core/usage.h"

#include <stdio.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

static void print_option(const Option *option) {
  int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
  column += printf("--%s", option->name);
  if (option->value)
    column += printf(" %s", option->value);
  for (Span rest = span_of(option->help); rest.length;) {
    const Span word = span_cut(&rest, ' ');
    const bool first = word.text == option->help;
    if (first ? column + 2 > HELP_COLUMN : column + 1 + (int)word.length > HELP_WIDTH) {
      putchar('\n');
      column = 0;
    }
    column +=
        printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", SPAN_ARGS(word));
  }
  putchar('\n');
}

static const Option built_in[] = {{.name = "help", .letter = 'h', .help = "show this help"},
                                  {.name = "version", .help = "show the version"}};

void usage_help(const Command *command) {
  const char *heading = "usage:";
  for (Span rest = span_of(command->usage); rest.length; heading = "      ") {
    const Span form = span_cut(&rest, '\n');
    printf("%s %s %.*s\n", heading, command->name, SPAN_ARGS(form));
  }
  printf("\n%s\n\n", command->summary);
  for (const Option *option = command->options; option->name; option++)
    print_option(option);
  for (size_t i = 0; i < LENGTH(built_in); i++)
    print_option(&built_in[i]);
  printf("\nSee %s(1), and roy(7) for the other commands.\n", command->name);
}

static const Option *option_awaiting_value(const Command *command, const char *word) {
  for (const Option *option = command->options; option->name && word[0] == '-'; option++)
    if (!option->flag && (word[1] == '-' ? strcmp(word + 2, option->name) == 0
                                         : word[1] && word[1] == option->letter && !word[2]))
      return option;
  return NULL;
}

static void complete_value(const Command *command, const Option *option) {
  const bool is_path = (option->text || option->texts) && !option->complete && !option->choices;
  puts(!is_path ? "nothing" : strcmp(option->value, "DIR") == 0 ? "folders" : "files");
  for (const char *const *choice = option->choices; choice && *choice; choice++)
    puts(*choice);
  if (option->endless)
    puts("inf");
  if (option->complete)
    option->complete(command->context);
}

void usage_complete(const Command *command, int argc, char **argv) {
  const Option *const awaiting = argc > 2 ? option_awaiting_value(command, argv[argc - 2]) : NULL;
  if (awaiting) {
    Error ignored;
    options_parse(command, argc - 2, argv, &ignored);
    complete_value(command, awaiting);
  } else if (argc > 1 && argv[argc - 1][0] == '-') {
    puts("nothing");
    for (const Option *option = command->options; option->name; option++)
      printf("--%s\t%s\n", option->name, option->help);
    for (size_t i = 0; i < LENGTH(built_in); i++)
      printf("--%s\t%s\n", built_in[i].name, built_in[i].help);
  } else {
    puts("files");
  }
}
