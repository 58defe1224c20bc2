#include "check.h"
#include "trace/transcript.h"

#include <fnmatch.h>

static TraceSettings settings;
static TraceQuery query;
static Column columns[4];

// Names with their kinds, such as "x mode:t". Resets the settings.
static void ask(const char *names) {
  static const char kinds[] = "nbtea";
  settings = trace_settings();
  query = (TraceQuery){&settings, columns};
  for (Span rest = span_of(names); rest.length;) {
    Span kind = span_cut(&rest, ' ');
    const Span name = span_cut(&kind, ':');
    columns[query.column_count++] =
        (Column){name, kind.length ? (ColumnKind)(strchr(kinds, kind.text[0]) - kinds) : 0};
  }
}

// In the expected transcript, * stands for anything.
#define READS(text, expected)                                                                      \
  do {                                                                                             \
    Buffer out = {0};                                                                              \
    const char *const got = transcript_of(span_of(text), &query, &out);                            \
    CHECKF(fnmatch((expected), got, 0) == 0, "read %s", got);                                      \
    buffer_free(&out);                                                                             \
  } while (0)

static void spreadsheet_forms_read_alike(void) {
  ask("x");
  const char *const plain[] = {"t,x\n0,1.5\n1,-2\n",
                               "t,x\r\n0,1.5\r\n1,-2",
                               "t,x\r0,1.5\r1,-2\r",
                               "\xef\xbb\xbft,x\n0,1.5\n1,-2\n",
                               "t;x\n0;1,5\n1;-2\n;\n;\n",
                               "t\tx\n0\t1.5\n1\t-2\n",
                               "t\tx\n0\t1,5\n1\t-2\n",
                               "t x\n0 1.5\n1 -2\n",
                               "# t x\n0 1,5\n1 -2\n",
                               "  t     x\r\n  0   1.5 \r\n  1    -2\r\n",
                               "\"t\"  \"m\"  \"x\"\n0 \"a b\" 1.5\n1  \"\"  -2\n",
                               "t,m,x\r\n0,\"a,\"\"b\",\"1.5\"\r\n1,\"\",\"-2\"\r\n",
                               "t|x\n0|1.5\n1|-2\n",
                               "t, x \n0, 1.5\n 1 , -2 \n\n  \n",
                               "\"t\",\"x\"\n\"0\",\"1.5\"\n\"1\",\"-2\"\n",
                               "t,x\n0,\"1,5\"\n1,\u22122\n",
                               "Time,X\n0,15e-1\n1.0,-2.\n",
                               "t,x,\n0,1.5,\n1,-2\n",
                               "t,x\n0,1.5,\n1,-2,\n",
                               ",t,x\n0,0,1.5\n1,1,-2\n",
                               "# t,x\n0,1.5\n1,-2\n",
                               "a,t,b,x\n5\" pipe,0, \"a,\r,\" ,1.5\n\"\",1,\",\",\"-2\"",
                               "Time (s),x [m/s2]\n0,1.5\n1,-2\n",
                               "t,x\n0,1.5\n1,-2\nTotal,-0.5\n",
                               "mode,t,x\nsum,0,1.5\nmean,1,-2\n\"SUM\",,-0.5\n",
                               "t,note,x\n0,5\" pipe,1.5\n1,\"hi\" she said,-2\n",
                               "t,note,x\n0,\xff\xfe,1.5\n1,,-2\n"};
  for (size_t i = 0; i < LENGTH(plain); i++)
    READS(plain[i], "{2@0:1.5 3@1:-2}");
  const char *const titled[] = {"Run 3\n\nt,x\n0,1.5\n",
                                "Run 3;\n;\nt;x\n0;1,5\n",
                                "# a, b\n# c\nt,x\n0,1.5\n",
                                "rate,100\nx,metres\nt,x\n0,1.5\n",
                                "Run 3\nt,x\ns,m/s\n0,1.5\n",
                                "\nt x\n[ms] [m]\n0 1.5\n",
                                "x over t\non day 3\nt,x\n0,1.5\n",
                                "sep=;\n\nt;x\n0;1,5\n",
                                "[Run 3]\n\nt,x\n0,1.5\n",
                                "\"Run 3, wet\"\n\nt;x\n0;1,5",
                                "\"a\" b\n\nt,x\n0,1.5\n"};
  for (size_t i = 0; i < LENGTH(titled); i++)
    READS(titled[i], "{4@0:1.5}");
  READS("t,x\ns,1.5\n", "{2:1.5}");
  READS("t,x\nNA,NA\n0,1.5\n", "{!2: *is not a number*}");
  READS("t x y\n0 1 2\n 1 2\n", "{!3: this row has 2 cells*}");
  READS("x\n1,5\n2\n", "{2:1.5 3:2}");
  READS("Run 3\nx\n7\n", "{3:7}");
  READS("x\n\n\n7\n", "{4:7}");
}

static void numbers_are_never_guessed(void) {
  ask("x");
  READS("t;x\n0;1,234\n", "{!2: *\"1,234\" can be read two ways*--decimal*}");
  READS("t;x\n0;1.234\n", "{!2: *two ways*}");
  READS("t,x\n0,\"1,234\"\n", "{!2: *two ways*}");
  READS("x\n1,234\n", "{!2: *two ways*}");
  READS("t;x;version\n0;1,234;1.2\n", "{!2: *two ways*}");
  READS("t;x\n0;1,5\n1;1.5\n2;1,234\n", "{!4: *two ways*}");
  READS("t,x\n0,1.234\n", "{2@0:1.234}");
  READS("t\tx\n0\t1.234\n", "{2@0:1.234}");
  READS("t;x\n0;0,234\n", "{2@0:0.234}");
  READS("t;x\n0,5;1,234\n", "{2@0.5:1.234}");
  READS("t;x\n0;1,234\n1;1.234\n2;2,5\n", "{2@0:1.234 3@1:1234 4@2:2.5}");
  READS("t;x\n0;1.234,5\n1;1\u00a0234,5\n2;1'234\n", "{2@0:1234.5 3@1:1234.5 4@2:1234}");
  READS("t,x\n0,\"1,234\"\n1,\"1,234.5\"\n", "{2@0:1234 3@1:1234.5}");
  READS("t,x,list\n0,1.234,\"1,2\"\n", "{2@0:1.234}");
  READS("t;x\n0;1,2,3\n", "{!2: *not a number*}");
  settings.missing = MISSING_SKIP;
  READS("t;x\n0;1\n1;1,234\n", "{!3: *two ways*}");
  ask("x");
  settings.decimal = DECIMAL_COMMA;
  READS("t;x\n0;1,234\n1;1.234\n", "{2@0:1.234 3@1:1234}");
  READS("t;x\n0;1.5\n", "{!2: *not a number*}");
  READS("{\"x\":1.234}\n", "{1:1.234}");
  settings.decimal = DECIMAL_POINT;
  READS("t;x\n0;1,234\n1;1.234\n", "{2@0:1234 3@1:1.234}");
}

static void columns_have_kinds(void) {
  ask("on:b mode:t mode:e gone:a");
  READS("on,mode\nTRUE, auto \nno,\" a,\"\"b\"\"\"\n2,7\n",
        "{2:1,<auto>,nan<auto>,nan<> 3:0,< a,\"b\">,nan< a,\"b\">,nan<> 4:1,<7>,7<7>,nan<>}");
  READS("{\"on\":true,\"mode\":\"\"}\n{\"on\":0,\"mode\":\"\\u00e9\",\"gone\":3}\n",
        "{1:1,<>,nan<>,nan<> 2:0,<\u00e9>,nan<\u00e9>,3<3>}");
  READS("on,mode\nmaybe,a\n", "{!2: column \"on\": \"maybe\" is not true or false*}");
  ask("x X F");
  READS("X,x,F\n1,2,3\n", "{2:2,1,3}");
  READS("X,F\n1,3\n", "{!1: column \"x\" not found*}");
  ask("max_speed pos.x");
  READS("Max Speed,pos.x\n1,-inf\n", "{2:1,-inf}");
  READS("{\"max_speed\":\"inf\",\"pos\":{\"x\":2}}\n{\"max_speed\":\"1\",\"pos\":{\"x\":3}}\n",
        "{1:inf,2 2:1,3}");
  ask("");
  query.all_columns = true;
  READS("trace,t,a,b\nr,0,1,\n", "r{2@0:1<1>,nan<>}");
}

static void bad_traces_say_where_and_why(void) {
  ask("helth");
  READS("t,health\n0,1\n", "{!1: column \"helth\" not found; did you mean \"health\"?}");
  READS("Title\n\nt;health\n0;1\n", "{!3: *did you mean \"health\"?}");
  READS("{\"t\":0,\"health\":1}\n", "{!1: *did you mean \"health\"?}");
  READS("t,mode\n0,helth\n1,2\n", "{!1: *not found; the columns are t, mode}");
  ask("x");
  READS("", "{! the trace has no rows}");
  READS("t,x\n", "{! the trace has no rows}");
  READS("t,x\n,\n", "{! the trace has no rows}");
  READS("[]", "{! the trace has no rows}");
  READS("t,x[0]\n0,1\n", "{!1: column \"x\" not found*}");
  READS("t,x,x\n0,1,2\n", "{!1: 2 columns are called \"x\"}");
  READS("t,x,y\n0,1,2\n1,2\n", "{!3: this row has 2 cells, but the header has 3}");
  READS("t,x,y\n0,1\n1,2,3\n", "{!2: this row has 2 cells*}");
  READS("t,x,y\n0,1,a\n1,2,5,\n", "{!3: this row has 4 cells*}");
  READS("t,x\n0,1\n1,2,5\n", "{!3: this row has 3 cells*}");
  READS("t,x\n0,\n", "{!2: column \"x\" is empty; --missing*}");
  READS("t,x\n0,NaN\n", "{!2: *\"NaN\" is not a number*}");
  READS("t,x\n0,1\n1,\"2\n3,4\n", "{!3: a quote * never closed}");
  READS("x,n\n1,\"a\n2,\"b\n", "{!2: a quote *}");
  READS("t,x\n2,1\n1.5,1\n", "{!3: time goes backwards, from 2 to 1.5}");
  READS("t,x\n23:59:59,1\n00:00:01,1\n", "{!3: time goes backwards*midnight*}");
  READS("t,x\n5,1\n10:00:00,1\n", "{!3: the time is a clock time here, but a number*}");
  READS("{\"x\":1}\n{\"x\":null}\n", "{!2: column \"x\" is empty*}");
  READS("{\"x\":1}\n{\"y\":1}\n", "{!2: this row has no \"x\"*}");
  READS("{\"x\":1}\n{\"x\":[1]}\n", "{!2: *is not a number*}");
  READS("{\"x\":1}\n7\n", "{!2: a row must be an object, not a number}");
  READS("{\"x\":1}\n{\"x\":01}\n", "{!2: not valid JSON*}");
  READS("// log\n{\"x\":1}\n", "{!1: not valid JSON*}");
  READS("PK\3\4abc", "{! *workbook*}");
}

static void time_is_needed_only_when_asked_for(void) {
  ask("x");
  READS("t,x\nsoon,1\n,2\n", "{2:1 3:2}");
  READS("T,x\n20,1\n19,2\n", "{2:1 3:2}");
  query.needs_time = true;
  READS("t,x\nsoon,1\n", "{!2: column \"t\": \"soon\" is not a time*}");
  READS("x\n1\n", "{!1: no column \"time\" or \"t\"*--time*}");
  READS("{\"x\":1}\n", "{!1: no column \"time\" or \"t\"*}");
  READS("t,time,x\n9,1,0\n8,1,0\n", "{2@1:0 3@1:0}");
  READS("T;x\n1700000000000000001;1\n", "{2@1700000000000000001:1}");
  READS("t,x\n01/02/2024 10:00,1\n", "{!2: *--dates*}");
  settings.dates = DATES_DAY_FIRST;
  READS("t,x\n01/02/2024 10:00,1\n", "{2@2024-02-01T10:00:00Z:1}");
  settings.time = "";
  READS("t,x\n9,5\n\n8,6\n", "{2@0:5 4@1:6}");
  ask("t");
  READS("t\n00:01:00.5\n", "{2@00:01:00.5:60.5}");
  settings.time = "stamp";
  READS("t\n1\n", "{!1: column \"stamp\" not found*}");
  READS("{\"t\":1}\n", "{!1: column \"stamp\" not found*}");
}

static void missing_cells_follow_the_option(void) {
  const char *const text = "t,x,m\n0,,a\n1,5,\n2,n/a,b\n3,6,c\n";
  ask("x m:t");
  settings.missing = MISSING_HOLD;
  READS(text, "{3@1:5,<a> 4@2:5,<b> 5@3:6,<c>}");
  READS("trace,x,m\na,1,p\nb,,q\nb,2,\n", "a{2:1,<p>}b{4:2,<q>}");
  READS("trace,x,m\na,1,p\n,2,q\n", "a{2:1,<p> 3:2,<q>}");
  READS("t,x,m\n0,,a\n", "{! no row has a value for \"x\"}");
  READS("{\"m\":\"a\"}\n{\"x\":1}\n", "{2:1,<a>}");
  settings.missing = MISSING_SKIP;
  READS(text, "{5@3:6,<c>}");
  READS("x,m\n1,\n,a\n", "{! every row lacks a value}");
  settings.missing = MISSING_ZERO;
  READS(text, "{2@0:0,<a> 3@1:5,<> 4@2:0,<b> 5@3:6,<c>}");
  READS("{\"m\":\"a\"}\n", "{! column \"x\" not found*}");
}

static void a_bad_trace_fails_alone(void) {
  ask("x");
  READS("trace,t,x\na,0,1\na,1,2\nb,5,3\nb,4,3\nb,6,3\nc,0,4\n",
        "a{2@0:1 3@1:2}b{!5: time*}c{7@0:4}");
  READS("trace,x,y\na,1,1\nb,1\nc,4,4\n", "a{2:1}b{!3: this row*}c{4:4}");
  READS("{\"trace\":1,\"x\":1}\n{\"trace\":2,\"x\":\"?\"}\n{\"trace\":3,\"x\":3}\n",
        "1{1:1}2{!2: *}3{3:3}");
  READS("{\"trace\":\"a\",\"x\":1}\n{\"trace\":\"b\",\"x\n{\"trace\":\"c\",\"x\":3}\n",
        "a{1:1}b{!2: not valid JSON*}c{3:3}");
  READS("x,y,trace\n1,1,a\n1,b\n2,2,b\n4,4,c\n4,c\n5,5,d\n", "a{2:1}b{!3: *}c{!6: *}d{7:5}");
  READS("x,trace,y\n1,a,1\n1,b\n2,b,2\n", "a{2:1}b{!3: *}");
  READS("{\"x\":1,\"trace\":1}\n{\"x\":?,\"trace\": 2,\"y\":0}\n", "1{1:1}2{!2: *}");
  READS("{\"trace\":\"a\",\"x{\"trace\":\"b\",\"x\":1}\n{\"trace\":\"b\",\"x\":2}\n", "b{!1: *}");
  READS("trace,x\na,1\n,2\nb,3\n", "a{!3: this row names no trace*}b{4:3}");
  // Nothing tells whether the torn line ended one trace or began the next.
  READS("{\"trace\":\"a\",\"x\":1}\n{\"tr\n{\"trace\":\"b\",\"x\":2}\n{\"trace\":\"c\",\"x\":3}\n",
        "a{!2: *}b{!2: *}c{4:3}");
}

static void traces_may_alternate(void) {
  ask("x");
  READS("trace,t,x\na,0,1\nb,0,2\na,1,3\nb,1,4\n", "a{2@0:1 4@1:3}b{3@0:2 5@1:4}");
  READS("trace,x\na,1\ntrace,x\nb,2\n", "a{2:1}b{4:2}");
  settings.split = "agent";
  READS("agent,x\na,1\nb,2\n", "a{2:1}b{3:2}");
  READS("x\n1\n", "{!1: column \"agent\" not found*}");
  settings.split = "";
  READS("trace,x\na,1\nb,2\n", "{2:1 3:2}");

  ask("x");
  Buffer text = {0};
  buffer_add_text(&text, "trace,x\n");
  for (int i = 0; i < 200; i++)
    buffer_printf(&text, "r%d,1\nr%d,2\n", i, i);
  buffer_add_text(&text, "r0,3\n");
  READS(buffer_string(&text), "r0{2:1 3:2 402:3}r1{*}r199{400:1 401:2}");
  buffer_free(&text);
}

static void rows_come_from_arrays_and_results(void) {
  ask("x");
  READS("[\n {\"x\": 1},\n {\n  \"x\": 2\n }\n]\n", "{2:1 3:2}");
  READS("{\"input\":{},\"status\":{\"Complete\":{\"output\":{\"aux\":{\"trace\":"
        "[{\"trace\":1,\"x\":1},{\"trace\":2,\"x\":2}]}}}}}\n"
        "{\"input\":{},\"status\":{\"Error\":{\"Timeout\":{}}}}\n"
        "{\"input\":{},\"status\":{\"Complete\":{\"output\":{\"aux\":{\"trace\":\"-\"}}}}}\n"
        "{\"input\":{},\"status\":{\"Complete\":{\"output\":{\"aux\":{\"trace\":[]}}}}}\n",
        "*:1{1:1 2:2}*:3{! not a list of rows*}*:4{! the trace has no rows}");
}

int main(void) {
  RUN(spreadsheet_forms_read_alike);
  RUN(numbers_are_never_guessed);
  RUN(columns_have_kinds);
  RUN(bad_traces_say_where_and_why);
  RUN(time_is_needed_only_when_asked_for);
  RUN(missing_cells_follow_the_option);
  RUN(a_bad_trace_fails_alone);
  RUN(traces_may_alternate);
  RUN(rows_come_from_arrays_and_results);
  return checks_done();
}
