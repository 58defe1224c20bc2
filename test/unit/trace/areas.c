// Random areas with corners on a lattice of tenths, against a painting of the lattice's cells.
#include "check.h"
#include "core/random.h"
#include "trace/coverage.h"

enum { SIDE = 14, CELLS = SIDE * SIDE * SIDE, SHIFT = 5 };

typedef struct {
  bool cells[CELLS];
} Painting;

static int along(int cell, int axis) {
  return (axis == AXIS_X ? cell : axis == AXIS_Y ? cell / SIDE : cell / SIDE / SIDE) % SIDE;
}

static double coordinate(int step) { return (step - SHIFT) / 10.0; }

static void random_box(Random *random, int voxel, Buffer *json, Painting *painting) {
  const bool is_rect = random_below(random, 3) == 0;
  int low[AXES], high[AXES];
  for (int axis = 0; axis < AXES; axis++) {
    low[axis] = (int)random_below(random, SIDE / 2);
    high[axis] = low[axis] + 1 + (int)random_below(random, (uint64_t)(SIDE - low[axis]));
  }
  buffer_printf(json, "{\"%s\":[[%g,%g,%g],[%g,%g,%g]]}", is_rect ? "rect" : "box",
                coordinate(low[0]), coordinate(low[1]), coordinate(high[2]), coordinate(high[0]),
                coordinate(is_rect ? low[1] : high[1]), coordinate(low[2]));
  high[AXIS_Y] = is_rect ? low[AXIS_Y] + voxel : high[AXIS_Y];
  for (int cell = 0; painting && cell < CELLS; cell++) {
    painting->cells[cell] = true;
    for (int axis = 0; axis < AXES; axis++)
      painting->cells[cell] &= low[axis] <= along(cell, axis) && along(cell, axis) < high[axis];
  }
}

static void random_area(Random *random, int voxel, int depth, Buffer *json, Painting *painting) {
  static const char *const names[] = {"union", "union", "minus", "intersect"};
  if (!depth || !random_below(random, 5)) {
    random_box(random, voxel, json, painting);
    return;
  }
  const uint64_t operation = random_below(random, LENGTH(names));
  buffer_printf(json, "{\"%s\":[", names[operation]);
  random_area(random, voxel, depth - 1, json, painting);
  for (uint64_t more = random_below(random, 4); more > 0; more--) {
    Painting other;
    buffer_add_char(json, ',');
    random_area(random, voxel, depth - 1, json, &other);
    for (int cell = 0; cell < CELLS; cell++)
      if (operation < 2)
        painting->cells[cell] |= other.cells[cell];
      else
        painting->cells[cell] &= other.cells[cell] == (operation == 3);
  }
  buffer_add_text(json, "]}");
}

static Areas *areas_of(const char *json, const char *size, const char *origin, Error *error) {
  const TraceSettings settings = {.voxel_size = size, .origin = origin};
  Grid grid;
  Document document = {0};
  Areas *const areas = grid_from_settings(&grid, &settings, error) &&
                               document_parse(&document, "areas", span_of(json), error)
                           ? areas_from_document(&document, &grid, error)
                           : NULL;
  document_free(&document);
  return areas;
}

// Visits each cell's low corner, so that every face of the area and the grid is tried.
static void check_area(const Area *area, const Painting *painting, int voxel, int origin) {
  bool touched[SIDE + 1][SIDE + 1][SIDE + 1] = {0};
  uint64_t voxels = 0;
  Coverage halves[2] = {{.area = area}, {.area = area}};
  for (int cell = 0; cell < CELLS; cell++) {
    Point point;
    int index[AXES];
    for (int axis = 0; axis < AXES; axis++) {
      point.at[axis] = coordinate(along(cell, axis));
      index[axis] = (along(cell, axis) + voxel - origin) / voxel;
    }
    CHECK(area_contains(area, point) == painting->cells[cell]);

    bool *const is_touched = &touched[index[0]][index[1]][index[2]];
    voxels += painting->cells[cell] && !*is_touched;
    *is_touched |= painting->cells[cell];
    coverage_visit(&halves[cell % 2], point);
  }
  coverage_merge(&halves[0], &halves[1]);
  CHECK(area_voxels(area) == voxels);
  CHECK(halves[0].covered == voxels);
  coverage_free(&halves[0]);
  coverage_free(&halves[1]);
}

static void random_areas_match_their_paintings(void) {
  for (uint64_t round = 0; round < 120; round++) {
    Random random = random_stream(3, 0, round);
    const int voxel = 1 + (int)random_below(&random, 5);
    const int origin = (int)random_below(&random, (uint64_t)voxel);
    char size_text[16], origin_text[64];
    snprintf(size_text, sizeof size_text, "0.%d", voxel);
    const double corner = coordinate(origin + 3 * voxel);
    snprintf(origin_text, sizeof origin_text, "%g,%g,%g", corner, corner, corner);
    Buffer json = {0};
    Painting painting;
    buffer_add_text(&json, "{\"a\":\"b\",\"b\":");
    random_area(&random, voxel, 3, &json, &painting);
    // Other areas change nothing but the tiling.
    for (uint64_t other = 0; other < round % 4 * 150; other++) {
      buffer_printf(&json, ",\"other%d\":", (int)other);
      random_box(&random, voxel, &json, NULL);
    }
    buffer_add_char(&json, '}');
    Error error;
    Areas *const areas = areas_of(buffer_string(&json), size_text, origin_text, &error);
    CHECKF(areas, "%s", error.message);
    if (areas)
      check_area(areas_at(areas, 0), &painting, voxel, origin);
    areas_free(areas);
    buffer_free(&json);
  }
}

static void vast_areas_are_counted_exactly(void) {
  Error error;
  Areas *const areas =
      areas_of("{\"cube\":{\"box\":[[0,0,0],[1e5,1e5,1e5]]},"
               "\"shell\":{\"minus\":[\"cube\",{\"box\":[[0.5,1,1],[99999,99999,99999]]}]},"
               "\"road\":{\"rect\":[[-1e15,0,0],[1e15,0,4001]]}}",
               NULL, NULL, &error);
  REQUIRE(areas);
  CHECK(area_voxels(areas_at(areas, 0)) == 1000000000000000);
  CHECK(area_voxels(areas_at(areas, 1)) == 1000000000000000 - (uint64_t)99998 * 99998 * 99998);
  CHECK(area_voxels(areas_at(areas, 2)) == 8002000000000000000);
  areas_free(areas);
}

int main(void) {
  RUN(random_areas_match_their_paintings);
  RUN(vast_areas_are_counted_exactly);
  return checks_done();
}
