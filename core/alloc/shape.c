#include "core/alloc/shape.h"

#include "core/threads/plan.h"

bool gyre_has_references(const gyre_shape *shape) {
  return shape->special || shape->tail.count ||
         (shape->layout && shape->repeats && shape->layout->runs[0].count);
}

// `quiet` goes on each granule that gets a field.
static void declare_run(uint8_t *side, gyre_field_run run, size_t offset, uint8_t quiet) {
  size_t word = (offset + run.offset) / sizeof(gyre_word), end = word + run.count;
  if (word < end && (word % 2 || word == 0)) {
    bool both = word == 0 && end > 1;
    side[word / 2] |= quiet | (word ? run.kind << 2 : both ? run.kind * 5 : run.kind);
    word += 1 + both;
  }
  size_t whole = (end - word) / 2;
  if (whole)
    memset(side + word / 2, (side[word / 2] & ~GYRE_SIDE_KINDS) | quiet | run.kind * 5, whole);
  if (word + 2 * whole < end) side[end / 2] |= quiet | run.kind;
}

static void declare_elements(const gyre_layout *layout, uint8_t *side, size_t first, size_t end,
                             uint8_t quiet) {
  for (size_t element = first; element < end; element++) {
    for (const gyre_field_run *run = layout->runs; run->count; run++) {
      declare_run(side, *run, element * layout->size, quiet);
    }
  }
}

// Two elements fill whole granules, so after the first pair, which has START, pairs can be copied.
static void declare_array(const gyre_layout *layout, uint8_t *side, size_t count, uint8_t quiet) {
  if (count < 16) {
    declare_elements(layout, side, 0, count, quiet);
    return;
  }
  declare_elements(layout, side, 0, 4, quiet);
  size_t pair = 2 * layout->size / GRANULE, wanted = (count / 2 - 1) * pair;
  for (size_t have = pair, more; have < wanted; have += more) {
    more = min_size(have, wanted - have);
    memcpy(side + pair + have, side + pair, more);
  }
  declare_elements(layout, side, count & ~(size_t)1, count, quiet);
}

void gyre_describe(const gyre_shape *shape, uint8_t *side, size_t granules, bool local) {
  uint8_t quiet = local ? GYRE_SIDE_QUIET : 0, base = local ? GYRE_SIDE_LOCAL : 0;
  base |= shape->special ? shape->special : GYRE_SIDE_DECLARED;
  // The compactor learns of pins from the barriers, so where it runs beside them they always log.
  if (shape->special && !(can_pin(shape) && gyre_active_plan->young == YOUNG_LOCAL)) base |= quiet;
  STORE_RELAXED(side, base | GYRE_SIDE_START | GYRE_SIDE_LOCAL);
  memset(side + 1, base, granules - 1);
  if (shape->layout && shape->layout->runs[0].count) {
    declare_array(shape->layout, side, shape->repeats, quiet);
  }
  declare_run(side, shape->tail, 0, quiet);
}
