#include "fuzz.h"
#include "trace/coverage.h"

static void visit_lattice(const Area *area) {
  Coverage coverage = {.area = area};
  for (int step = 0; step < 100; step++)
    coverage_visit(&coverage, (Point){{step * 0.1, 0, step % 10}});
  if (coverage.covered > area_voxels(area))
    abort();
  coverage_free(&coverage);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const TraceSettings settings = {.voxel_size = size % 2 ? "0.3" : NULL, .origin = "0.25,0,-7"};
  Grid grid;
  Document document = {0};
  Error error = {0};
  Areas *const areas =
      grid_from_settings(&grid, &settings, &error) &&
              document_parse(&document, "areas", (Span){(const char *)data, size}, &error)
          ? areas_from_document(&document, &grid, &error)
          : NULL;
  for (size_t i = 0; areas && i < areas_count(areas); i++)
    visit_lattice(areas_at(areas, i));
  areas_free(areas);
  document_free(&document);
  return 0;
}
