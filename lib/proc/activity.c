#include "proc/activity.h"

#include "core/lines.h"
#include "core/number.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
  Activity activity;
  ino_t input; // of the child's pipe
  ARRAY(int64_t) pids;
  Buffer thread; // the folder of the one being looked at
  Buffer path, text;
} Survey;

// The system call that a thread is blocked in.
typedef struct {
  long number;
  unsigned long arguments[4];
} Call;

static const char *thread_path(Survey *survey, const char *name) {
  survey->path.length = 0;
  buffer_printf(&survey->path, "%s/%s", buffer_string(&survey->thread), name);
  return buffer_string(&survey->path);
}

// Empty if it cannot be read.
static char *thread_file(Survey *survey, const char *name) {
  Error ignored;
  survey->text.length = 0;
  if (!file_read(thread_path(survey, name), &survey->text, &ignored))
    survey->text.length = 0;
  return buffer_string(&survey->text);
}

// A pipe without a name is fed from within the family, whose other threads are looked at too.
static void note_read(Survey *survey, unsigned long descriptor) {
  char name[32], target[64] = "";
  snprintf(name, sizeof name, "fd/%lu", descriptor);
  if (readlink(thread_path(survey, name), target, sizeof target - 1) < 0 ||
      !span_starts_with(span_of(target), "pipe:["))
    survey->activity.is_opaque = true;
  else if (strtoull(target + strlen("pipe:["), NULL, 10) == survey->input)
    survey->activity.is_listening = true;
}

// An epoll descriptor lists the files that it watches.
static bool watches_input(Survey *survey, unsigned long descriptor) {
  char name[32], entry[32];
  snprintf(name, sizeof name, "fdinfo/%lu", descriptor);
  snprintf(entry, sizeof entry, " ino:%lx ", (unsigned long)survey->input);
  return strstr(thread_file(survey, name), entry) != NULL;
}

static void note_call(Survey *survey, Call call) {
  enum { FUTEX_TIMEOUT = 3 };
  switch (call.number) {
  case SYS_read:
  case SYS_readv:
    note_read(survey, call.arguments[0]);
    break;
  case SYS_wait4:
  case SYS_waitid:
    break;
  case SYS_futex:
    survey->activity.is_active |= call.arguments[FUTEX_TIMEOUT] != 0;
    break;
  case -1: // in no call
  case SYS_nanosleep:
  case SYS_clock_nanosleep:
  case SYS_write:
    survey->activity.is_active = true;
    break;
  default:
    survey->activity.is_opaque = true;
    survey->activity.is_listening |= watches_input(survey, call.arguments[0]);
  }
}

static void survey_thread(Survey *survey) {
  char *text = thread_file(survey, "syscall");
  if (*text == '\0') {
    survey->activity.is_opaque = true;
  } else if (span_starts_with(span_of(text), "running")) {
    survey->activity.is_active = true;
  } else {
    Call call = {.number = strtol(text, &text, 10)};
    for (size_t i = 0; i < LENGTH(call.arguments); i++)
      call.arguments[i] = strtoul(text, &text, 16);
    note_call(survey, call);
  }
  survey->activity.progress += span_hash(span_of(thread_file(survey, "schedstat")));
  Span children = span_of(thread_file(survey, "children"));
  for (int64_t pid; integer_parse(span_cut(&children, ' '), &pid);)
    PUSH(survey->pids, pid);
}

static void survey_process(Survey *survey, int64_t pid) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d/task", (int)pid);
  DIR *const threads = opendir(path);
  if (!threads) {
    survey->activity.is_opaque = true;
    return;
  }
  for (const struct dirent *entry; (entry = readdir(threads));) {
    if (entry->d_name[0] == '.')
      continue;
    survey->thread.length = 0;
    buffer_printf(&survey->thread, "%s/%s", path, entry->d_name);
    survey_thread(survey);
  }
  closedir(threads);
}

Activity activity_of(const Child *child) {
  struct stat input;
  if (fstat(child->in, &input) < 0)
    return (Activity){.is_opaque = true};
  Survey survey = {.input = input.st_ino};
  PUSH(survey.pids, child->pid);
  for (size_t i = 0; i < survey.pids.count; i++)
    survey_process(&survey, survey.pids.items[i]);
  free(survey.pids.items);
  buffer_free(&survey.thread);
  buffer_free(&survey.path);
  buffer_free(&survey.text);
  return survey.activity;
}
