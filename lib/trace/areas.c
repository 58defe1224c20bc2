#include "trace/areas.h"

#include "core/names.h"
#include "trace/census.h"
#include "trace/tiling.h"

#include <math.h>

typedef enum { AREA_UNBUILT, AREA_BUILDING, AREA_BUILT } AreaState;

struct Area {
  Span name;
  const Grid *grid;
  Solid *solid;
  Census census;
  AreaState state;
  const Json *definition; // only while the file is being read
};

struct Areas {
  bool has_file;
  Grid grid;
  Names names;
  Area *items;
  SolidBudget budget;
};

typedef struct {
  const Document *document;
  Areas *areas;
  Tiling tiling;
  size_t depth;
} Builder;

static bool build(Builder *builder, const Json *shape, Solid **solid, Error *error);

static bool read_corner(const Builder *builder, const Json *corner, Point *point, Error *error) {
  if (!json_is(corner, JSON_ARRAY) || corner->count != AXES)
    return DOCUMENT_FAIL(builder->document, corner, error,
                         "a corner is three numbers [x, y, z], where y is height");
  int axis = 0;
  JSON_EACH(number, corner) {
    if (!document_finite(builder->document, number, &point->at[axis], error))
      return false;
    if (!grid_reaches(&builder->areas->grid.axes[axis], point->at[axis]))
      return DOCUMENT_FAIL(builder->document, number, error,
                           "too far out: the limits are 1e19, and 2e15 voxels from the origin");
    axis++;
  }
  return true;
}

// Any two opposite corners will do.
static bool read_corners(const Builder *builder, const Json *corners, Point *low, Point *high,
                         Error *error) {
  if (!json_is(corners, JSON_ARRAY) || corners->count != 2)
    return DOCUMENT_FAIL(builder->document, corners, error,
                         "expected two corners, as in [[0, 0, 0], [4, 0, 3]]");
  const Json *const first = corners + 1;
  Point a = {0}, b = {0};
  if (!read_corner(builder, first, &a, error) ||
      !read_corner(builder, first + first->size, &b, error))
    return false;
  for (int axis = 0; axis < AXES; axis++) {
    low->at[axis] = fmin(a.at[axis], b.at[axis]);
    high->at[axis] = fmax(a.at[axis], b.at[axis]);
  }
  return true;
}

static bool build_box(Builder *builder, const Json *corners, bool is_rect, Solid **solid,
                      Error *error) {
  Point low, high;
  if (!read_corners(builder, corners, &low, &high, error))
    return false;
  if (is_rect) {
    const double top = grid_step(&builder->areas->grid.axes[AXIS_Y], low.at[AXIS_Y]);
    const double given = high.at[AXIS_Y];
    if (given > top && given != low.at[AXIS_Y] + 1)
      return DOCUMENT_FAIL(builder->document, corners, error,
                           "a rect lies in the x-z plane and is one voxel high, but these corners "
                           "differ in y; write [x, 0, z], or use \"box\"");
    high.at[AXIS_Y] = top;
  }
  for (int axis = 0; axis < AXES; axis++)
    if (low.at[axis] == high.at[axis])
      return DOCUMENT_FAIL(builder->document, corners, error,
                           "the corners have the same %c, so nothing lies between them%s",
                           "xyz"[axis], is_rect ? "; a rect lies in the x-z plane" : "");
  *solid = solid_box((Box){low, high}, &builder->tiling, &builder->areas->budget);
  return true;
}

// Releases the parts.
static Solid *combine(SolidOperation operation, Solid **parts, size_t count, SolidBudget *budget) {
  if (operation != SOLID_DIFFERENCE || count < 2)
    return solid_fold(operation, parts, count, 0, budget);
  parts[1] = solid_fold(SOLID_UNION, parts + 1, count - 1, 0, budget);
  return solid_fold(SOLID_DIFFERENCE, parts, 2, 0, budget);
}

static bool build_combination(Builder *builder, const Json *list, SolidOperation operation,
                              Solid **solid, Error *error) {
  if (!json_is(list, JSON_ARRAY) || !list->count)
    return DOCUMENT_FAIL(builder->document, list, error, "expected a list of areas");
  SolidBudget *const budget = &builder->areas->budget;
  Solid **const parts = allocate(list->count, sizeof(Solid *));
  size_t count = 0;
  bool built = true;
  JSON_EACH(part, list)
    built = built && build(builder, part, &parts[count++], error);
  if (built)
    *solid = combine(operation, parts, count, budget);
  for (size_t i = 0; !built && i < count; i++)
    solid_release(parts[i], budget);
  free((void *)parts);
  return built;
}

static bool build_area(Builder *builder, Area *area, Error *error) {
  if (area->state == AREA_BUILT)
    return true;
  Areas *const areas = builder->areas;
  area->state = AREA_BUILDING;
  if (!build(builder, area->definition, &area->solid, error))
    return false;
  area->state = AREA_BUILT;
  area->census = census_take(&areas->grid, area->solid, &areas->budget);
  if (areas->budget.exceeded)
    return DOCUMENT_FAIL(builder->document, area->definition, error,
                         "the areas are too intricate: their boxes cut each other into millions "
                         "of pieces");
  if (area->census.overflowed)
    return DOCUMENT_FAIL(builder->document, area->definition, error,
                         "more than 9e18 voxels; give a larger --voxel-size");
  return true;
}

static bool build_reference(Builder *builder, const Json *name, Solid **solid, Error *error) {
  const Area *const found = areas_find(builder->areas, name->text, error);
  if (!found) {
    document_locate(builder->document, name, error);
    return false;
  }
  Area *const area = &builder->areas->items[found - builder->areas->items];
  if (area->state == AREA_BUILDING)
    return DOCUMENT_FAIL(builder->document, name, error, "\"%.*s\" is defined in terms of itself",
                         SPAN_ARGS(name->text));
  if (!build_area(builder, area, error))
    return false;
  *solid = solid_share(area->solid);
  return true;
}

static bool build_shape(Builder *builder, const Json *shape, Solid **solid, Error *error) {
  static const char *const keys[] = {"rect", "box", "union", "intersect", "minus", NULL};
  if (json_is(shape, JSON_STRING))
    return build_reference(builder, shape, solid, error);
  if (json_is(shape, JSON_OBJECT) && !document_check_keys(builder->document, shape, keys, error))
    return false;
  if (!json_is(shape, JSON_OBJECT) || shape->count != 1)
    return DOCUMENT_FAIL(builder->document, shape, error,
                         "an area is another's name, or an object with one of rect, box, union, "
                         "intersect and minus");
  const Json *const member = shape + 1;
  if (span_is(member->key, "rect") || span_is(member->key, "box"))
    return build_box(builder, member, span_is(member->key, "rect"), solid, error);
  const SolidOperation operation = span_is(member->key, "union")   ? SOLID_UNION
                                   : span_is(member->key, "minus") ? SOLID_DIFFERENCE
                                                                   : SOLID_INTERSECTION;
  return build_combination(builder, member, operation, solid, error);
}

static bool build(Builder *builder, const Json *shape, Solid **solid, Error *error) {
  if (builder->depth == AREAS_MAX_DEPTH)
    return DOCUMENT_FAIL(builder->document, shape, error, "areas nest more than %d deep",
                         AREAS_MAX_DEPTH);
  builder->depth++;
  const bool built = build_shape(builder, shape, solid, error);
  builder->depth--;
  return built;
}

static bool build_all(Areas *areas, const Document *document, Error *error) {
  if (!document_expect(document, document->root, JSON_OBJECT, error))
    return false;
  areas->items = allocate(document->root->count + 1, sizeof *areas->items);
  JSON_EACH(member, document->root) {
    const size_t index = names_add(&areas->names, member->key);
    areas->items[index] = (Area){areas->names.items[index], &areas->grid, .definition = member};
  }
  Builder builder = {document, areas, tiling_for(document->root, &areas->grid), 0};
  bool built = true;
  for (size_t i = 0; i < areas->names.count && built; i++)
    built = build_area(&builder, &areas->items[i], error);
  tiling_free(&builder.tiling);
  return built;
}

Areas *areas_from_document(const Document *document, const Grid *grid, Error *error) {
  Areas *const areas = allocate(1, sizeof *areas);
  *areas = (Areas){true, *grid, .budget = {AREAS_MAX_SLABS, AREAS_MAX_STEPS, false}};
  if (build_all(areas, document, error))
    return areas;
  areas_free(areas);
  return NULL;
}

Areas *areas_read(const TraceSettings *settings, Error *error) {
  Grid grid;
  if (!grid_from_settings(&grid, settings, error))
    return NULL;
  if (!settings->areas)
    return allocate(1, sizeof(Areas));
  Document document = {0};
  Areas *const areas = document_read(&document, settings->areas, error)
                           ? areas_from_document(&document, &grid, error)
                           : NULL;
  document_free(&document);
  return areas;
}

void areas_free(Areas *areas) {
  if (!areas)
    return;
  for (size_t i = 0; i < areas->names.count; i++)
    solid_release(areas->items[i].solid, &areas->budget);
  names_free(&areas->names);
  free(areas->items);
  free(areas);
}

size_t areas_count(const Areas *areas) { return areas->names.count; }

const Area *areas_at(const Areas *areas, size_t index) { return &areas->items[index]; }

const Area *areas_find(const Areas *areas, Span name, Error *error) {
  const size_t index = names_find(&areas->names, name);
  if (index != NAME_ABSENT)
    return &areas->items[index];
  error_set(error, "area \"%.*s\" not found", SPAN_ARGS(name));
  if (areas->has_file)
    names_suggest(&areas->names, name, error);
  else
    error_append(error, "; give a file of areas with -a");
  return NULL;
}

Span area_name(const Area *area) { return area->name; }

const Grid *area_grid(const Area *area) { return area->grid; }

bool area_contains(const Area *area, Point point) {
  return box_contains(&area->census.bounds, point) && solid_contains(area->solid, point);
}

Box area_bounds(const Area *area) { return area->census.bounds; }

uint64_t area_voxels(const Area *area) { return area->census.voxels; }
