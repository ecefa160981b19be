// The roots that belong to no thread, and the encoding of all.

#include "core/roots/roots.h"

#include "core/life/finalizers.h"
#include "core/plans/hooks.h"
#include "core/plans/pause.h"
#include "core/snapshot/snapshot.h"
#include "core/threads/registry.h"

typedef struct {
  gyre_snapshot *snapshot;
  snapshot_root_kind kind;
} source;

static READS_ANY_MEMORY void list_slot(void *state, gyre_word *slot, gyre_slot_kind kind) {
  const source *from = state;
  uintptr_t object = kind == SLOT_WEAK ? 0 : gyre_object_kept_by(address_in(*slot, kind), nullptr);
  if (!object) return;
  bool has_address = from->kind != ROOT_RETAINED && from->kind != ROOT_FINALIZER_QUEUE;
  SNAPSHOT_PUSH(from->snapshot, &from->snapshot->roots, gyre_snapshot_root,
                (gyre_snapshot_root){object, from->kind, kind == SLOT_AMBIGUOUS,
                                     .address = has_address ? (uintptr_t)slot : 0});
}

// Apart from the listing, which runs under the locks that this takes.
static void name_root(gyre_snapshot *self, gyre_snapshot_root *root) {
  if (root->kind == ROOT_RETAINED) root->detail = gyre_change_retain_count(root->object, 0);
  if (root->kind == ROOT_RANGE) {
    root->detail = root->address - (uintptr_t)gyre_range_at((gyre_word *)root->address).begin;
  }
  gyre_place place = root->address ? gyre_place_of(self, root->address) : (gyre_place){};
  root->symbol = place.symbol;
  if (place.symbol) root->detail = place.offset;
}

void gyre_list_roots(gyre_snapshot *self) {
  gyre_visit_statics(list_slot, &(source){self, ROOT_STATIC_FIELD});
  gyre_visit_ranges(list_slot, &(source){self, ROOT_RANGE});
  gyre_visit_retained(list_slot, &(source){self, ROOT_RETAINED});
  gyre_visit_due_objects(list_slot, &(source){self, ROOT_FINALIZER_QUEUE});
  if (self->has_hooks) gyre_visit_hooked_roots(list_slot, &(source){self, ROOT_HOOK});
  if (gyre_active_plan->scans_static_data && (self->has_hooks || !gyre_hooks.static_data)) {
    gyre_visit_ambiguous_statics(list_slot, &(source){self, ROOT_STATIC_DATA});
  }
  for (size_t i = 0; i < self->roots.count; i++) {
    name_root(self, &VECTOR_AT(&self->roots, gyre_snapshot_root, i));
  }
  FOR_EACH_THREAD(thread) gyre_list_thread_roots(self, thread);
  gyre_for_each_fibre(gyre_list_fibre_roots, self);
}

void gyre_encode_roots(gyre_snapshot *self) {
  for (size_t i = 0; i < self->roots.count; i++) {
    const gyre_snapshot_root *root = &VECTOR_AT(&self->roots, gyre_snapshot_root, i);
    const uint64_t numbers[] = {gyre_index_of_object(self, root->object),
                                root->kind,
                                root->pins,
                                root->address,
                                root->stack,
                                root->frame,
                                root->symbol,
                                root->detail};
    for (size_t j = 0; j < COUNT_OF(numbers); j++) gyre_record_number(self, numbers[j]);
    gyre_end_record(self, SECTION_ROOTS);
  }
}
