#include "barriers/slot.h"

#include "core/roots/ranges.h"
#include "core/threads/plan.h"
#include "core/threads/thread_locals.h"

bool gyre_met_invalid_reference;

static const char *text_of(gyre_site site) { return site.text ? site.text : "a field"; }

static bool is_first_at(gyre_site site) {
  return gyre_is_first_warning_at(site.text ? (const void *)site.text : site.caller);
}

static bool is_anothers(const gyre_thread *thread, uintptr_t address) {
  return gyre_active_plan->young == YOUNG_LOCAL && is_local(address) && owner_at(address) != thread;
}

gyre_slot gyre_describe_unusual_slot(gyre_thread *thread, gyre_word *field, gyre_field_kind kind,
                                     gyre_site site) {
  uintptr_t address = (uintptr_t)field;
  gyre_slot slot = {field, SLOT_DATA, side_at(address), 0};
  slot.kind = kind_in_side(slot.side, address);
  if (has_shape(slot.side, SIDE_TRACED)) {
    slot.traced = gyre_find_object(address);
    slot.kind = (gyre_slot_kind)kind;
  } else if (!slot.kind) {
    uintptr_t object = gyre_find_object(address);
    if (!object) gyre_fatal("store to %s: %p is in no live object", text_of(site), (void *)field);
    gyre_fatal(
        "store to %s: offset %zu of the object at %#lx is no field; name it in GYRE_LAYOUT, "
        "and allocate the object by its type",
        text_of(site), (size_t)(address - object), (unsigned long)object);
  }
  if (kind == GYRE_KIND_WEAK && slot.kind != SLOT_WEAK && slot.kind != SLOT_AMBIGUOUS) {
    gyre_fatal("store to %s: only a layout can declare a weak field", text_of(site));
  }
  if (slot.traced && kind == GYRE_KIND_WEAK) {
    gyre_fatal("store to %s: a traced object can have no weak field", text_of(site));
  }
  if (is_anothers(thread, address) && is_first_at(site)) {
    gyre_warn_unpublished(thread, address, "stored to the field at");
  }
  gyre_update_window(thread);
  return slot;
}

void gyre_check_unusual_word(gyre_thread *thread, const gyre_slot *slot, uintptr_t word,
                             gyre_site site) {
  if (slot->kind == SLOT_AMBIGUOUS || is_immediate(word, slot->kind)) return;
  uintptr_t address = address_in(word, slot->kind);
  if (address) address = gyre_follow(address);
  if (address && is_old_address(address)) return;
  uintptr_t object = address ? gyre_find_object(address) : 0;
  if (object && object == address) {
    if (is_anothers(thread, object) && is_first_at(site))
      gyre_warn_unpublished(thread, object, "stored");
    return;
  }
  if (!slot->side && gyre_range_at(slot->address).kind == SLOT_AMBIGUOUS) return;
  STORE_RELAXED(&gyre_met_invalid_reference, true);
  if (!is_first_at(site)) return;
  if (object) {
    gyre_warn(thread, GYRE_WARNING_INVALID_REFERENCE,
              "store to %s: %#lx is %zu bytes into an object, and not its start", text_of(site),
              (unsigned long)word, (size_t)(address - object));
  } else {
    gyre_warn(thread, GYRE_WARNING_INVALID_REFERENCE,
              "store to %s: %#lx is no object; a field takes only NULL or memory from Gyre",
              text_of(site), (unsigned long)word);
  }
}

typedef struct {
  uintptr_t address;
  bool found;
} search;

static void look_in(void *state, uintptr_t begin, uintptr_t end) {
  search *self = state;
  self->found |= self->address >= begin && self->address < end;
}

// Another thread's stack would do too, which only costs a needless warning.
static bool is_scanned(const gyre_thread *thread, const gyre_word *field) {
  search self = {(uintptr_t)field, gyre_range_at(field).kind != SLOT_DATA};
  look_in(&self, thread->stack_low, thread->stack_high);
  if (!self.found) gyre_visit_thread_locals(thread, look_in, &self);
  return self.found;
}

void gyre_admit_to_root(gyre_thread *thread, const gyre_slot *slot, gyre_site site) {
  if (slot->kind == SLOT_AMBIGUOUS) return;  // A conservative range is being added.
  if (gyre_enrol_static(slot->address, slot->kind) || !gyre_settings.verify) return;
  if (is_scanned(thread, slot->address) || !is_first_at(site)) return;
  gyre_warn(thread, GYRE_WARNING_UNREGISTERED_FIELD,
            "store to %s: %p is not in the heap, in static data or on this thread's stack, so it "
            "keeps nothing alive; register it with GYRE_ADD_ROOTS",
            text_of(site), (void *)slot->address);
}
