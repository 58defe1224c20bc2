#include "edit.h"

#include <math.h>

static const double ONE_MORE = 0.25;    // the chance of another change after each
static const double LEAST_MERIT = 0.01; // so that a kind that has not helped is still tried
static const double MEMORY = 0.995;

static size_t any_place(const Seeds *seeds, Random *random) {
  return random_below(random, seeds->count);
}

// From 1 to `most`, with every order of magnitude as likely, so long runs get long edits too.
static size_t any_extent(size_t most, Random *random) {
  if (most == 1)
    return 1;
  const double unit = random_unit(random);
  return (size_t)exp(unit * unit * log((double)most + 1));
}

// A stretch of the list: returns its length.
static size_t any_stretch(const Seeds *seeds, size_t most, Random *random, size_t *first) {
  const size_t length = any_extent(most, random);
  *first = random_below(random, seeds->count - length + 1);
  return length;
}

static void redraw(Seeds *seeds, Random *random) {
  for (size_t left = any_extent(1 + seeds->count / 8, random); left; left--)
    seeds->items[any_place(seeds, random)] = seed_draw(random);
}

static void redraw_end(Seeds *seeds, Random *random) {
  seeds->count -= any_extent(seeds->count, random) - 1;
  seeds->items[seeds->count - 1] = seed_draw(random);
}

static void swap(Seeds *seeds, Random *random) {
  uint32_t *const a = &seeds->items[any_place(seeds, random)];
  uint32_t *const b = &seeds->items[any_place(seeds, random)];
  const uint32_t held = *a;
  *a = *b;
  *b = held;
}

static void erase(Seeds *seeds, Random *random) {
  if (seeds->count == 1)
    return;
  size_t first;
  const size_t length = any_stretch(seeds, seeds->count / 2, random, &first);
  seeds_remove(seeds, first, length);
}

static void insert(Seeds *seeds, Random *random) {
  const uint32_t seed =
      random_bits(random) & 1 ? seed_draw(random) : seeds->items[any_place(seeds, random)];
  seeds_insert(seeds, any_place(seeds, random), seed);
}

// A seed that helps at one step often helps at another.
static void copy(Seeds *seeds, Random *random) {
  const uint32_t seed = seeds->items[any_place(seeds, random)];
  size_t first;
  const size_t length = any_stretch(seeds, seeds->count, random, &first);
  for (size_t i = first; i < first + length; i++)
    seeds->items[i] = seed;
}

// Changes a seed everywhere that it was copied to.
static void replace(Seeds *seeds, Random *random) {
  const uint32_t old = seeds->items[any_place(seeds, random)];
  const uint32_t fresh = seed_draw(random);
  for (size_t i = 0; i < seeds->count; i++)
    if (seeds->items[i] == old)
      seeds->items[i] = fresh;
}

static void (*const EDITS[EDIT_KINDS])(Seeds *, Random *) = {redraw, redraw_end, swap,   erase,
                                                             insert, copy,       replace};

void editor_prepare(Editor *editor) {
  double total = 0;
  for (size_t kind = 0; kind < EDIT_KINDS; kind++) {
    total += LEAST_MERIT + (editor->helped[kind] + 0.5) / (editor->tried[kind] + 5);
    editor->merits[kind] = total;
  }
}

static size_t choose_kind(const Editor *editor, Random *random) {
  const double draw = editor->merits[EDIT_KINDS - 1] * random_unit(random);
  size_t kind = 0;
  for (size_t i = 0; i + 1 < EDIT_KINDS; i++)
    kind += draw > editor->merits[i];
  return kind;
}

Edits editor_edit(const Editor *editor, const Seeds *original, Random *random, Seeds *seeds) {
  Edits edits = 0;
  seeds_assign(seeds, original->items, original->count);
  do {
    const size_t kind = choose_kind(editor, random);
    EDITS[kind](seeds, random);
    edits = seeds_equal(seeds, original) ? 0 : edits | 1U << kind;
  } while (!edits || random_unit(random) < ONE_MORE);
  return edits;
}

void editor_learn(Editor *editor, Edits edits, bool helped) {
  for (size_t kind = 0; kind < EDIT_KINDS; kind++)
    if (edits >> kind & 1) {
      editor->tried[kind] = MEMORY * editor->tried[kind] + 1;
      editor->helped[kind] = MEMORY * editor->helped[kind] + helped;
    }
}
