#include "tests/graph/mutator.h"

#include <inttypes.h>
#include <sched.h>

#include "tests/graph/access.h"
#include "tests/graph/wholesale.h"
#include "tests/graph/world.h"

enum { HAND = 6, POCKET = 8 };

// It lives on its thread's stack.
typedef struct {
  phase *phase;
  uint64_t random;
  object *hand[HAND];  // Never NULL.
  object *pocket;      // A root range of the thread's own.
  value unused;        // Recorded, so perhaps stale, and not yet used.
} mutator;

static size_t below(mutator *self, size_t limit) { return random_below(&self->random, limit); }
static object *held(mutator *self) { return self->hand[below(self, HAND)]; }
static object *held_or_null(mutator *self) { return below(self, 10) ? held(self) : nullptr; }

static void take(mutator *self, object *found) {
  if (!found) return;
  check_alive(found);
  self->hand[below(self, HAND)] = found;
}

static mechanism pick_mechanism(mutator *self) {
  switch (self->phase->round.barriers) {
    case GRAPH_FIELD_BARRIERS:
      return below(self, 2) ? BY_OPERATION : BY_FIELD;
    case GRAPH_OBJECT_BARRIERS:
      return BY_OBJECT;
    case GRAPH_SLICE_BARRIERS:
      return BY_SLICE;
    default:
      return (mechanism)below(self, MECHANISM_COUNT);
  }
}

typedef struct {
  object *holder;
  record *model;
  size_t index;
} place;

static place place_in(mutator *self, object *holder) {
  record *model = check_alive(holder);
  return (place){holder, model, model->count ? below(self, model->count) : 0};
}

static place pick_place(mutator *self) {
  for (;;) {
    size_t choice = below(self, 16);
    object *holder = choice < 11   ? held(self)
                     : choice < 15 ? world_random_holder(&self->random)
                                   : self->pocket;
    place picked = place_in(self, holder);
    if (picked.model->count) return picked;
  }
}

static place pick_field(mutator *self) {
  for (;;) {
    place picked = pick_place(self);
    if (!ephemeron_of(picked.holder)) return picked;
  }
}

static void lock(place at) { model_lock(at.holder->id, at.holder->id); }
static void unlock(place at) { model_unlock(at.holder->id, at.holder->id); }

static value value_at(mutator *self, place at, object *target) {
  return value_for(kind_of(at.model, at.index), target, &self->random);
}

// The most slots from there on that one bulk operation can take.
static size_t run_from(place at) {
  const shape *shape = at.model->shape;
  return shape->period > 1 || shape->stride > sizeof(gyre_word) ? 1 : at.model->count - at.index;
}

static size_t pick_length(mutator *self, size_t most) {
  return 1 + below(self, most > 4 && below(self, 8) ? 4 : most);
}

static void put(mutator *self, place at, object *target) {
  gyre_ephemeron *ephemeron = ephemeron_of(at.holder);
  lock(at);
  if (ephemeron) {
    gyre_set_ephemeron_value(ephemeron, target);
    at.model->slots[1] = value_for(SLOT_VALUE, target, nullptr).model;
  } else {
    fill_slots(pick_mechanism(self), at.holder, at.index, 1, value_at(self, at, target));
  }
  unlock(at);
}

static object *get(place at) {
  lock(at);
  object *found = read_slot(at.holder, at.index);
  unlock(at);
  return found;
}

static void allocate(mutator *self) { take(self, new_random_object(&self->random)); }
static void store(mutator *self) { put(self, pick_place(self), held_or_null(self)); }
static void load(mutator *self) { take(self, get(pick_place(self))); }

static void walk(mutator *self) {
  object *at = world_random_holder(&self->random), *last = nullptr;
  for (size_t steps = 12; steps-- && model_record(at->id)->count;) {
    object *next = get(place_in(self, at));
    if (next) at = last = next;
  }
  take(self, last);
}

// New objects that refer to each other, and to some old ones, before any other thread can see them.
static void build_locally(mutator *self) {
  object *recent[4] = {held(self), nullptr, nullptr, nullptr}, *fresh = nullptr;
  for (size_t count = 2 + below(self, 24); count--;) {
    fresh = recent[below(self, 4)] = new_random_object(&self->random);
    for (size_t links = 3; links-- && model_record(fresh->id)->count;) {
      put(self, place_in(self, fresh), recent[below(self, 4)]);
    }
  }
  if (below(self, 2)) put(self, place_in(self, world_random_holder(&self->random)), fresh);
  take(self, fresh);
}

// Takes a reference out of the heap, so that for a while only this stack shows it to the marker.
static void steal(mutator *self) {
  place at = pick_place(self);
  object *found = get(at);
  put(self, at, nullptr);
  take(self, found);
}

static void fill(mutator *self) {
  place at = pick_field(self);
  value filling = value_at(self, at, held_or_null(self));
  lock(at);
  fill_slots(pick_mechanism(self), at.holder, at.index, pick_length(self, run_from(at)), filling);
  unlock(at);
}

static void copy(mutator *self) {
  place to = pick_field(self), from = pick_field(self);
  if (kind_of(to.model, to.index) != kind_of(from.model, from.index) || !below(self, 4)) {
    from = place_in(self, to.holder);
    if (to.model->shape->period > 1) from = to;
  }
  size_t count = pick_length(self, run_from(to) < run_from(from) ? run_from(to) : run_from(from));
  model_lock(to.holder->id, from.holder->id);
  copy_slots(pick_mechanism(self), to.holder, to.index, from.holder, from.index, count);
  model_unlock(to.holder->id, from.holder->id);
}

static void swap_atomically(mutator *self) {
  place at = pick_field(self);
  if (at.model->shape->owns_slots) return;
  gyre_word *slot = slot_of(at.holder, at.index);
  gyre_field_kind kind = field_kind_of(at.model, at.index);
  value fresh = value_at(self, at, held_or_null(self)), guess = value_at(self, at, held(self));
  model_value *model = &at.model->slots[at.index];
  bool swapped = true;
  lock(at);
  if (below(self, 2)) {
    take(self,
         check_word(at.holder, at.index, gyre_exchange_word(slot, fresh.word, kind, nullptr)));
  } else {
    if (below(self, 4)) guess = (value){record_slot(at.holder, at.index), *model};
    swapped = gyre_compare_and_swap_word(slot, guess.word, fresh.word, kind, nullptr);
    EXPECT(swapped == (guess.model == *model), "compare-and-swap on slot %zu of %s %" PRIu64,
           at.index, at.model->shape->name, at.holder->id);
    gyre_keep_alive((void *)guess.word);
  }
  if (swapped) *model = fresh.model;
  unlock(at);
}

// The two-step load, with any amount of work between the steps, or with a store for the second.
static void record_for_later(mutator *self) {
  place at = pick_field(self);
  slot_kind kind = kind_of(at.model, at.index);
  if (kind != SLOT_STRONG && kind != SLOT_TAGGED) return;
  value old = self->unused;
  lock(at);
  self->unused = (value){record_slot(at.holder, at.index), at.model->slots[at.index]};
  gyre_ref ref = gyre_ref_from_bits(old.word);
  EXPECT(gyre_same(ref, gyre_ref_from_bits(self->unused.word)) == (old.model == self->unused.model),
         "gyre_same on %#" PRIx64 " and %#" PRIx64, old.model, self->unused.model);
  if (kind == SLOT_TAGGED || !(old.model & TAG_MASK)) {
    fill_slots(pick_mechanism(self), at.holder, at.index, 1, old);
  }
  unlock(at);
  if (!id_in(old.model) || below(self, 2)) return;
  object *found = gyre_use(&ref, ADDRESS_MASK);
  EXPECT(found->id == id_in(old.model), "a recorded reference leads to another object");
  take(self, found);
}

static void hash(mutator *self) {
  place at = place_in(self, held(self));
  uint32_t found = gyre_identity_hash(at.holder);
  lock(at);
  EXPECT(!at.model->has_hash || at.model->hash == found, "%" PRIu64 " has a new identity hash",
         at.holder->id);
  at.model->hash = found;
  at.model->has_hash = true;
  unlock(at);
}

static void finalize(void *dead, void *id) {
  object *holder = dead;
  EXPECT(holder->id == (uintptr_t)id, "the finalizer of %p was given another object", id);
  record *model = check_intact(holder);
  model->dead = true;
  EXPECT(++model->finalizers_run <= model->finalizers_added, "%p was finalized again", id);
  for (size_t i = 0; i < model->count; i++) {
    if (kind_of(model, i) == SLOT_WEAK || kind_of(model, i) >= SLOT_KEY) continue;
    object *target = check_word(holder, i, record_slot(holder, i));
    if (target) check_intact(target);
  }
  gyre_keep_alive(holder);
}

static void add_finalizer(mutator *self) {
  object *subject = held(self);
  check_alive(subject)->finalizers_added++;
  gyre_add_finalizer(subject, finalize, (void *)subject->id);
}

static void add_ephemeron(mutator *self) {
  object *key = held(self), *target = new_random_object(&self->random);
  if (model_record(target->id)->count) put(self, place_in(self, target), held(self));
  object *fresh = new_ephemeron(key, target);
  put(self, pick_place(self), fresh);
  take(self, fresh);
}

static void trade_by_field(mutator *self) {
  take(self, world_trade_by_field(held_or_null(self), &self->random));
}

static void trade_by_retain(mutator *self) {
  take(self, world_trade_by_retain(held_or_null(self), &self->random));
}

static void replace_pocket(mutator *self) {
  object *kept = get(place_in(self, self->pocket));
  delete_root_range(self->pocket);
  self->pocket = new_root_range((slot_kind)below(self, SLOT_AMBIGUOUS + 1), POCKET);
  take(self, kept);
}

// Garbage overwrites what was freed too early, and makes the heap grow until Gyre collects it.
static void make_garbage(mutator *self) {
  static GYRE_FIELD(void) ballast[32];
  test_churn(below(self, 32 << 10));
  if (self->phase->collections != LEFT_TO_GYRE) return;
  GYRE_STORE(ballast[below(self, 32)], gyre_alloc_bytes(below(self, 256 << 10)));
}

static void run_finalizers([[maybe_unused]] mutator *self) { gyre_run_finalizers(); }

// The compactor does not heal a local object. So one that is always new, and is all that refers
// from this thread to some old objects, is sure to have stale fields when they move.
static void read_through_a_cycle(mutator *self, uint64_t cycles) {
  typedef GYRE_FIELD(object) field;
  enum { NOTES = 32 };
  uint64_t ids[NOTES];
  do {
    field *notes = GYRE_NEW_FIELDS(field, NOTES);
    for (size_t i = 0; i < NOTES; i++) {
      object *found = get(place_in(self, world_random_holder(&self->random)));
      GYRE_STORE(notes[i], found);
      ids[i] = found ? found->id : 0;
    }
    sched_yield();
    for (size_t i = 0; i < NOTES; i++) {
      object *found = GYRE_LOAD(notes[i]);
      EXPECT(ids[i] == (found ? found->id : 0), "a local object has lost %" PRIu64, ids[i]);
    }
  } while (test_stats().cycles == cycles);
}

static void ask_for_collection(mutator *self, bool waits) {
  uint64_t cycles = test_stats().cycles;
  sem_post(&self->phase->requests);
  if (waits) read_through_a_cycle(self, cycles);
}

static void collect(mutator *self) {
  bool rarely = !below(self, 4);
  if (self->phase->collections == BY_ANOTHER_THREAD) ask_for_collection(self, rarely);
  if (self->phase->collections == BY_THE_MUTATORS) (rarely ? gyre_collect : gyre_collect_local)();
}

static void guess_survival(mutator *self) { force_wholesale_promotion(!below(self, 3)); }

static const struct {
  void (*run)(mutator *self);
  unsigned weight;
} operations[] = {
    {allocate, 120},
    {store, 200},
    {load, 150},
    {walk, 100},
    {build_locally, 50},
    {steal, 30},
    {fill, 20},
    {copy, 50},
    {swap_atomically, 50},
    {record_for_later, 50},
    {hash, 30},
    {add_finalizer, 20},
    {add_ephemeron, 20},
    {trade_by_field, 50},
    {trade_by_retain, 20},
    {replace_pocket, 4},
    {make_garbage, 15},
    {run_finalizers, 2},
    {collect, 4},
    {guess_survival, 15},
};

static void step(mutator *self) {
  enum { COUNT = sizeof operations / sizeof operations[0] };
  size_t total = 0, i = 0;
  for (size_t j = 0; j < COUNT; j++) total += operations[j].weight;
  for (size_t choice = below(self, total); choice >= operations[i].weight; i++) {
    choice -= operations[i].weight;
  }
  operations[i].run(self);
}

void *run_mutator(void *argument) {
  phase *shared = argument;
  uint64_t seed = shared->next_seed++, cycles = test_stats().cycles;
  mutator self = {shared, test_random(&seed), .pocket = new_root_range(SLOT_STRONG, POCKET)};
  for (size_t i = 0; i < HAND; i++) self.hand[i] = new_random_object(&self.random);
  for (size_t i = 0; i < shared->round.steps / shared->round.threads; i++) step(&self);
  while (shared->collections == LEFT_TO_GYRE && test_stats().cycles == cycles) {
    make_garbage(&self);
    steal(&self);
  }
  if (shared->collections == BY_ANOTHER_THREAD) ask_for_collection(&self, true);
  delete_root_range(self.pocket);
  shared->running--;
  sem_post(&shared->requests);
  return nullptr;
}
