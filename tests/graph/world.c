#include "tests/graph/world.h"

#include "tests/graph/access.h"

enum { STATICS = 64, TABLES = 24, TABLE_SLOTS = 40, BOXES = 6, ATOMIC_BOXES = 4, PARCELS = 4 };

typedef GYRE_FIELD(object) field;

static struct {
  object head;
  field fields[STATICS];
} statics;

// No thread overwrites these. They hold the tables, and last a vector of boxes.
static struct {
  object head;
  field fields[TABLES + 1];
} anchors;

static struct {
  object head;
  field fields[BOXES];
} static_boxes;

static object *ranges[SLOT_AMBIGUOUS + 1];
static _Atomic uintptr_t parcels[PARCELS];  // Disguised, or 0.
static _Atomic uint64_t ids_in_atomic_boxes;

static uint64_t id_of(const object *subject) { return subject ? subject->id : 0; }

void world_create(void) {
  adopt_static_roots(&statics.head, STATICS);
  adopt_static_roots(&anchors.head, TABLES + 1);
  adopt_static_roots(&static_boxes.head, BOXES);
  for (slot_kind kind = 0; kind <= SLOT_AMBIGUOUS; kind++) {
    ranges[kind] = new_root_range(kind, kind == SLOT_AMBIGUOUS ? 4 : 64);
  }
  for (size_t i = 0; i <= TABLES; i++) {
    object *vector = new_vector(i < TABLES ? TABLE_SLOTS : BOXES);
    fill_slots(BY_OPERATION, &anchors.head, i, 1, value_for(SLOT_STRONG, vector, nullptr));
  }
  ids_in_atomic_boxes = 0;
}

void world_destroy(void) {
  GYRE_CLEAR_FIELDS(statics.fields, STATICS);
  GYRE_CLEAR_FIELDS(anchors.fields, TABLES + 1);
  GYRE_CLEAR_FIELDS(static_boxes.fields, BOXES);
  for (slot_kind kind = 0; kind <= SLOT_AMBIGUOUS; kind++) delete_root_range(ranges[kind]);
  for (size_t i = 0; i < PARCELS; i++) {
    uintptr_t parcel = atomic_exchange(&parcels[i], 0);
    if (parcel) gyre_release(test_reveal(parcel));
  }
}

object *world_random_holder(uint64_t *random) {
  size_t choice = random_below(random, 12);
  if (choice <= SLOT_AMBIGUOUS) return ranges[choice];
  if (choice == SLOT_AMBIGUOUS + 1) return &statics.head;
  return read_slot(&anchors.head, random_below(random, TABLES));
}

static object *boxes(bool in_heap) {
  return in_heap ? read_slot(&anchors.head, TABLES) : &static_boxes.head;
}

object *world_trade_by_field(object *gift, uint64_t *random) {
  size_t index = random_below(random, BOXES);
  field *box = (field *)slot_of(boxes(random_below(random, 2)), index);
  object *taken = GYRE_LOAD(*box);
  if (index >= ATOMIC_BOXES) {
    GYRE_STORE(*box, gift);  // A race, in which gifts are lost and doubled.
    return taken;
  }
  if (random_below(random, 2)) {
    taken = GYRE_EXCHANGE(*box, gift);
  } else {
    while (!GYRE_COMPARE_AND_SWAP(*box, taken, gift)) taken = GYRE_LOAD(*box);
  }
  ids_in_atomic_boxes += id_of(gift) - id_of(taken);
  return taken;
}

object *world_trade_by_retain(object *gift, uint64_t *random) {
  uintptr_t parcel = gift ? test_disguise(gyre_retain(gift)) : 0;
  parcel = atomic_exchange(&parcels[random_below(random, PARCELS)], parcel);
  object *taken = parcel ? test_reveal(parcel) : nullptr;
  gyre_release(taken);
  return taken;
}

static uint64_t settle_boxes(object *holder) {
  uint64_t atomic_ids = 0;
  for (size_t i = 0; i < BOXES; i++) {
    uint64_t id = id_of(GYRE_LOAD(*(field *)slot_of(holder, i)));
    model_record(holder->id)->slots[i] = id << TAG_BITS;
    if (i < ATOMIC_BOXES) atomic_ids += id;
  }
  return atomic_ids;
}

size_t world_settle(object *roots[MAX_ROOTS]) {
  uint64_t waiting = settle_boxes(boxes(false)) + settle_boxes(boxes(true));
  EXPECT(waiting == ids_in_atomic_boxes, "an atomic operation lost or doubled a reference");
  size_t count = 0;
  roots[count++] = &statics.head;
  roots[count++] = &anchors.head;
  roots[count++] = &static_boxes.head;
  for (slot_kind kind = 0; kind <= SLOT_AMBIGUOUS; kind++) roots[count++] = ranges[kind];
  for (size_t i = 0; i < PARCELS; i++) {
    if (parcels[i]) roots[count++] = test_reveal(parcels[i]);
  }
  return count;
}
