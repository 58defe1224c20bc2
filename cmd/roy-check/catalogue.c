#include "roy-check/catalogue.h"

#include "model/picture.h"
#include "roy-check/markov/family.h"
#include "roy-check/search/search.h"
#include "roy-check/simulation/simulation.h"

static const Family *const own_families[] = {
    &search_family,
    &markov_family,
    &simulation_family,
};

static const Family *family_at(size_t index) {
  return index < LENGTH(own_families) ? own_families[index]
                                      : model_families[index - LENGTH(own_families)];
}

const Semantics *catalogue_semantics(size_t index) {
  for (size_t i = 0; family_at(i); i++)
    for (const Semantics *item = family_at(i)->semantics; item && item->name; item++)
      if (index-- == 0)
        return item;
  return NULL;
}

const Translation *catalogue_translation(size_t index) {
  for (size_t i = 0; family_at(i); i++)
    for (const Translation *item = family_at(i)->translations; item && item->name; item++)
      if (index-- == 0)
        return item;
  return NULL;
}

const Solution *catalogue_solution(size_t index) {
  for (size_t i = 0; family_at(i); i++)
    for (const Solution *item = family_at(i)->solutions; item && item->name; item++)
      if (index-- == 0)
        return item;
  return NULL;
}

unsigned translation_features(const Translation *translation, unsigned source) {
  const Semantics *target;
  for (size_t i = 0; (target = catalogue_semantics(i)); i++)
    if (strcmp(target->name, translation->to) == 0)
      break;
  return (source & translation->keeps) | (target ? target->features : 0);
}

bool attachment_fits(const Attachment *attachment, const char *semantics, unsigned features) {
  return (!attachment->semantics || strcmp(attachment->semantics, semantics) == 0) &&
         (features & attachment->needs) == attachment->needs && !(features & attachment->refuses);
}

// Its own, and those that translations may hand on to it.
static unsigned possible_features(const Semantics *vertex) {
  unsigned features = vertex->features;
  const Translation *translation;
  const Semantics *source;
  for (size_t i = 0; (translation = catalogue_translation(i)); i++)
    for (size_t j = 0;
         strcmp(translation->to, vertex->name) == 0 && (source = catalogue_semantics(j)); j++)
      if (attachment_fits(&translation->from, source->name, source->features))
        features |= source->features & translation->keeps;
  return features;
}

static bool may_fit(Attachment attachment, const Semantics *vertex) {
  attachment.needs &= ~possible_features(vertex);
  return attachment_fits(&attachment, vertex->name, vertex->features);
}

static void describe_kinds(unsigned kinds, Buffer *out) {
  static const char *const names[] = {"--space",     "--graph",       "EF AG",      "sup",
                                      "EG AF U",     "deadlines",     "nested CTL", "P",
                                      "R S min max", "--controllable"};
  for (size_t i = 0; i < LENGTH(names); i++)
    if (kinds >> i & 1)
      buffer_printf(out, "\n%s", names[i]);
}

static void draw_solution(size_t index, const Solution *solution, Buffer *out) {
  Buffer id = {0}, label = {0};
  buffer_printf(&id, "solution %zu", index + 1);
  buffer_add_text(&label, solution->name);
  describe_kinds(solution->on.kinds, &label);
  picture_node(out, (PictureNode){buffer_span(&id), buffer_span(&label), "box", "member"});
  const Semantics *vertex;
  for (size_t i = 0; (vertex = catalogue_semantics(i)); i++)
    if (may_fit(solution->on, vertex))
      picture_edge(out, (PictureEdge){span_of(vertex->name), buffer_span(&id), span_of(""), "dot"});
  buffer_free(&id);
  buffer_free(&label);
}

void catalogue_draw(Buffer *out) {
  const Semantics *vertex;
  const Translation *translation;
  for (size_t i = 0; (vertex = catalogue_semantics(i)); i++)
    picture_node(out, (PictureNode){span_of(vertex->name), span_of(vertex->name), "box"});
  for (size_t i = 0; (translation = catalogue_translation(i)); i++)
    for (size_t j = 0; (vertex = catalogue_semantics(j)); j++)
      if (may_fit(translation->from, vertex))
        picture_edge(out, (PictureEdge){span_of(vertex->name), span_of(translation->to),
                                        span_of(translation->name)});
  for (size_t i = 0; catalogue_solution(i); i++)
    draw_solution(i, catalogue_solution(i), out);
}
