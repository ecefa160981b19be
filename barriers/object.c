// The object mechanism: for a write of which only the object is known.

#include "barriers/slice.h"

typedef struct {
  gyre_thread *thread;
  uintptr_t traced;
  gyre_site site;
  gyre_policy_fn *const *outgoing;  // The policies to show the words to; NULL after the write.
} logging;

static NOINLINE void log_slot(void *state, gyre_word *address, gyre_slot_kind kind) {
  logging *self = state;
  gyre_slot slot = {address, kind, side_at(self->traced ? self->traced : (uintptr_t)address),
                    self->traced};
  uintptr_t word = LOAD_RELAXED(address);
  if (self->outgoing) {
    apply(self->outgoing, self->thread, &slot, word);
  } else {
    show_incoming(self->thread, &slot, word, self->site);
  }
}

// Most of an object's words are as they were: valid, and old.
static void log_slot_unless_old(void *state, gyre_word *address, gyre_slot_kind kind) {
  gyre_heap_view heap = view_heap();
  uint8_t side = side_of_value(&heap, LOAD_RELAXED(address), kind);
  if ((side & (GYRE_SIDE_START | GYRE_SIDE_LOCAL)) != GYRE_SIDE_START)
    log_slot(state, address, kind);
}

static void log_slots(logging *self, uintptr_t object, gyre_slot_fn *log) {
  if (self->traced) {
    gyre_trace_locked(object, log, self);
  } else {
    gyre_visit_object(object, log, self);
  }
}

static void log_after(logging self, uintptr_t object) {
  gyre_slot whole = {(gyre_word *)object, SLOT_AMBIGUOUS, side_at(object), self.traced};
  bool sifts = policies_of(self.thread)->only_local_words && !gyre_settings.verify;
  if (!self.traced || !gyre_is_covered(self.thread, &whole, 1, nullptr)) {
    log_slots(&self, object, sifts ? log_slot_unless_old : log_slot);
  }
  if (self.traced) gyre_unlock_traced(object);
}

static void log_before(logging self, uintptr_t object) {
  if (self.traced) gyre_lock_traced(object);
  if (!policies_of(self.thread)->outgoing[0]) return;
  gyre_policy_fn *wanting[MAX_POLICIES + 1] = {}, **next = wanting;
  for (const gyre_policy *const *policy = policies_of(self.thread)->all; *policy; policy++) {
    if ((*policy)->skips_outgoing && (*policy)->skips_outgoing(self.thread, object)) continue;
    if ((*policy)->outgoing) *next++ = (*policy)->outgoing;
  }
  self.outgoing = wanting;
  if (*wanting) log_slots(&self, object, log_slot);
}

void gyre_log_object(void *pointer, gyre_moment moment) {
  gyre_thread *thread = enter_gyre();
  uintptr_t object = (uintptr_t)pointer;
  if (!in_heap(object) || object % GRANULE || !(side_at(object) & GYRE_SIDE_START)) {
    gyre_fatal("the object barrier was given %p, which is not the start of an object", pointer);
  }
  logging self = {thread, has_shape(side_at(object), SIDE_TRACED) ? object : 0, THIS_SITE(nullptr),
                  nullptr};
  if (moment == GYRE_BEFORE) {
    // The thread may have become ready only now, and then "after" will take its fast path.
    if (!gyre_side_has(thread->context, pointer, GYRE_SIDE_ALL_QUIET)) log_before(self, object);
  } else {
    log_after(self, object);
  }
  leave_gyre();
}
