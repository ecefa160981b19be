// Keeping an object alive or in place by a call. To the policies, a count is a conservative root.

#include "core/life/retain.h"

#include "core/heap/hash.h"
#include "core/life/lookup.h"
#include "core/roots/retained.h"
#include "core/threads/room.h"

static const gyre_slot retention = {.kind = SLOT_AMBIGUOUS};

static bool retain(gyre_thread *thread, uintptr_t object) {
  apply(policies_of(thread)->incoming, thread, &retention, object);
  return gyre_change_retain_count(object, 1) != SIZE_MAX;
}

void *gyre_retain(void *pointer) {
  if (!pointer) return nullptr;
  gyre_thread *thread = enter_gyre();
  uintptr_t object = gyre_expect_object(thread, pointer, "gyre_retain");
  if (object && !WITH_ROOM_FOR("a retained object", retain(thread, object))) pointer = nullptr;
  leave_gyre();
  return pointer;
}

bool gyre_is_object(const void *pointer) {
  if (!in_heap((uintptr_t)pointer)) return false;
  enter_gyre();
  uintptr_t object = object_at(pointer);
  leave_gyre();
  return object;
}

void gyre_release(void *pointer) {
  if (!pointer) return;
  gyre_thread *thread = enter_gyre();
  uintptr_t object = gyre_expect_object(thread, pointer, "gyre_release");
  if (object && gyre_change_retain_count(object, -1)) {
    apply(policies_of(thread)->outgoing, thread, &retention, object);
  } else if (object) {
    gyre_warn(thread, GYRE_WARNING_OVER_RELEASE, "gyre_release was given %p, which is not retained",
              pointer);
  }
  leave_gyre();
}

// The caller's stack pins the object at any rendezvous before this, and the trait at any after.
void *gyre_make_immovable(void *pointer) {
  uintptr_t object = gyre_expect_object(enter_gyre(), pointer, "gyre_make_immovable");
  if (object) give_trait(BITMAP_IMMOVABLE, object);
  leave_gyre();
  return pointer;
}

uint32_t gyre_identity_hash(const void *pointer) {
  if (!pointer) return 0;
  gyre_thread *thread = enter_gyre();
  uintptr_t object = gyre_expect_object(thread, pointer, "gyre_identity_hash");
  if (object) gyre_let_escape(thread, object);
  bool hashable = object && (LOAD_ACQUIRE(&gyre_heap.hashes) ||
                             WITH_ROOM_FOR("identity hashes", gyre_map_hashes()));
  uint32_t hash = hashable ? gyre_hash_of(object) : 0;
  leave_gyre();
  return hash;
}
