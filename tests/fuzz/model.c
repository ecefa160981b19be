#include "tests/fuzz/model.h"

model_heap model;

// Returns whether any of them is new.
static bool reach(bool *reached, const cell_id *ids, size_t count) {
  bool any = false;
  for (size_t i = 0; i < count; i++) {
    if (ids[i] && !reached[ids[i]]) any = reached[ids[i]] = true;
  }
  return any;
}

bool model_reaches(cell_id id) {
  bool reached[MAX_CELLS] = {false};
  reach(reached, model.locals, ROOTS);
  reach(reached, model.statics, ROOTS);
  reach(reached, model.range, ROOTS);
  reach(reached, model.retained, ROOTS);
  for (bool grew = true; grew && !reached[id];) {
    grew = false;
    for (cell_id each = 1; each <= model.last; each++) {
      const model_cell *cell = &model.cells[each];
      if (!reached[each]) continue;
      grew |= reach(reached, cell->links, LINKS);
      grew |= reach(reached, cell->array, ARRAY_LINKS);
      grew |= reach(reached, &cell->tagged, 1);
      grew |= reached[cell->key] && reach(reached, &cell->value, 1);
    }
  }
  return reached[id];
}
