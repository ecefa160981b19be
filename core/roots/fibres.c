#include "core/roots/fibres.h"

#include "core/base/lock.h"
#include "core/roots/volume.h"
#include "core/threads/stack.h"

static gyre_lock list_lock;
static gyre_vector list;
static size_t remembered;  // How many at the start of the list are.

static gyre_fibre **place(size_t index) { return &VECTOR_AT(&list, gyre_fibre *, index); }

static void exchange(size_t a, size_t b) {
  gyre_fibre *first = *place(a), *second = *place(b);
  *place(second->index = a) = second;
  *place(first->index = b) = first;
}

bool gyre_list_fibre(gyre_fibre *fibre) {
  lock(&list_lock);
  fibre->index = list.count;
  bool listed = VECTOR_PUSH(&list, gyre_fibre *, fibre);
  unlock(&list_lock);
  return listed;
}

void gyre_unlist_fibre(gyre_fibre *fibre) {
  lock(&list_lock);
  if (fibre->index < remembered) exchange(fibre->index, --remembered);
  exchange(fibre->index, --list.count);
  unlock(&list_lock);
}

void gyre_remember_fibre(gyre_fibre *fibre) {
  lock(&list_lock);
  if (fibre->index >= remembered) exchange(fibre->index, remembered++);
  unlock(&list_lock);
}

void gyre_update_fake_frames(const gyre_thread *thread) {
  lock(&list_lock);
  gyre_list_fake_frames(thread);
  unlock(&list_lock);
}

static void visit_address(void *state, uintptr_t address) {
  struct gyre_visitor *visitor = state;
  visitor->visit(visitor->state, &address, SLOT_AMBIGUOUS);
}

// A thread may resume it meanwhile. That does no harm, as the thread logs all of its words itself.
void gyre_visit_fibre(const gyre_fibre *fibre, gyre_slot_fn *visit, void *state) {
  gyre_visit_fibre_roots(fibre, visit_address, &(struct gyre_visitor){visit, state});
}

// From the end, since a removal moves the last fibre towards the start.
void gyre_visit_fibres(gyre_slot_fn *visit, void *state) {
  lock(&list_lock);
  for (size_t left = list.count; left; left = min_size(left - 1, list.count)) {
    const gyre_fibre *fibre = *place(left - 1);
    count_roots(fibre->high - LOAD_RELAXED(&fibre->stack_pointer));
    gyre_visit_fibre(fibre, visit, state);
    pass_lock(&list_lock);
  }
  unlock(&list_lock);
}

void gyre_for_each_fibre(void (*visit)(void *state, const gyre_fibre *fibre), void *state) {
  for (size_t i = 0; i < list.count; i++) visit(state, *place(i));
}

void gyre_visit_remembered_fibres(gyre_slot_fn *visit, void *state) {
  while (remembered) gyre_visit_fibre(*place(--remembered), visit, state);
}
