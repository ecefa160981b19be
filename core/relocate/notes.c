#include "core/relocate/notes.h"

#include "core/base/lock.h"
#include "core/heap/forwarding.h"
#include "core/relocate/candidates.h"
#include "core/roots/modules.h"
#include "core/roots/roots.h"

// A note is a slot's address. A traced object's slots may be freed at any time, so there the note
// is the object's address, with this bit.
constexpr uintptr_t NOTE_TRACED = 1;

enum { SHEET_NOTES = 254, MAX_LATE_NOTES = 1 << 20, LOOK_AHEAD = 8 };

typedef struct {
  size_t previous;  // As gyre_chunk.last_notes: one more than a sheet's index, or 0.
  size_t count;
  uintptr_t notes[SHEET_NOTES];
} sheet;

bool gyre_heap_has_pinning_objects;

static gyre_vector sheets;
static size_t max_sheets;
static bool dropped;

// From the barriers: pairs of a note and the address that it is about.
static gyre_lock late_lock;
static gyre_vector late;

static sheet *sheet_number(size_t number) {
  return number ? &VECTOR_AT(&sheets, sheet, number - 1) : nullptr;
}

static void file_note(uintptr_t note, uintptr_t target) {
  gyre_chunk *chunk = chunk_of(target);
  sheet *last = sheet_number(chunk->last_notes);
  if (!last || last->count == SHEET_NOTES) {
    if (sheets.count >= max_sheets ||
        !gyre_vector_reserve(&sheets, (sheets.count + 1) * sizeof *last)) {
      STORE_RELAXED(&dropped, true);
      return;
    }
    last = sheet_number(++sheets.count);
    last->previous = chunk->last_notes;
    last->count = 0;
    chunk->last_notes = sheets.count;
  }
  if (!last->count || last->notes[last->count - 1] != note) last->notes[last->count++] = note;
}

void gyre_flush_notes(gyre_thread *thread) {
  gyre_buffer *buffer = &thread->noted;
  if (!buffer->count) return;
  lock(&late_lock);
  size_t count = late.count + buffer->count;
  if (count <= MAX_LATE_NOTES && gyre_vector_reserve(&late, count * sizeof(uintptr_t))) {
    copy_addresses(&VECTOR_AT(&late, uintptr_t, late.count), buffer->items, buffer->count);
    late.count = count;
  } else {
    STORE_RELAXED(&dropped, true);
  }
  unlock(&late_lock);
  buffer->count = 0;
}

// Only its callback knows which words of a traced object pin.
static bool pins(const gyre_slot *slot) {
  return slot->kind == SLOT_AMBIGUOUS || slot->traced ||
         (!slot->side && gyre_range_at(slot->address).kind == SLOT_AMBIGUOUS);
}

void gyre_note_store(gyre_thread *thread, const gyre_slot *slot, uintptr_t word) {
  uintptr_t target = address_in(word, slot->kind);
  if (!target || !is_candidate(target)) return;
  if (pins(slot)) {
    pin(target);
  } else if (!in_local_object(slot)) {
    gyre_buffer *buffer = &thread->noted;
    buffer->items[buffer->count++] = (uintptr_t)slot->address;
    buffer->items[buffer->count++] = target;
    if (buffer->count + 2 > BUFFER_CAPACITY) gyre_flush_notes(thread);
  }
}

void gyre_gather_notes(void) {
  lock(&late_lock);
  gyre_vector taken = late;
  late = (gyre_vector){};
  unlock(&late_lock);
  const uintptr_t *items = taken.items;
  for (size_t i = 0; i < taken.count; i += 2) file_note(items[i], items[i + 1]);
  gyre_vector_free(&taken);
}

// `traced` is the traced object that holds the slot, or NULL.
GYRE_INLINE READS_ANY_MEMORY void note_slot(void *traced, gyre_word *slot, gyre_slot_kind kind) {
  uintptr_t target = address_in(LOAD_RELAXED(slot), kind);
  if (!target || !is_candidate(target)) return;
  if (kind == SLOT_AMBIGUOUS) {
    pin(target);
  } else {
    file_note(traced ? (uintptr_t)traced | NOTE_TRACED : (uintptr_t)slot, target);
  }
}

static READS_ANY_MEMORY void note_any_slot(void *traced, gyre_word *slot, gyre_slot_kind kind) {
  note_slot(traced, slot, kind);
}

// The granules with slots are listed first, so that their memory is on its way when it is read.
static void note_range(void *unused, uintptr_t begin, uintptr_t end) {
  enum { LISTED = 256 };
  uintptr_t listed[LISTED + 8];
  while (begin < end) {
    size_t count = 0;
    for (; begin < end && count < LISTED; begin += 8 * GRANULE) {
      FOR_EACH_BIT(bit, nonzero_bytes(side_word_at(begin) & GYRE_SIDE_KINDS * EACH_BYTE)) {
        __builtin_prefetch((void *)(listed[count++] = begin + bit / 8 * GRANULE));
      }
    }
    for (size_t i = 0; i < count && listed[i] < end; i++) {
      uint8_t side = side_at(listed[i]);
      if (side & GYRE_SIDE_LOCAL || visit_simple_granule(listed[i], side, note_slot, unused))
        continue;
      visit_granule(listed[i], side, note_any_slot,
                    has_shape(side, SIDE_TRACED) ? (void *)listed[i] : nullptr);
    }
  }
}

void gyre_take_notes(size_t max_bytes) {
  max_sheets = max_bytes / sizeof(sheet);
  dropped = !max_sheets;
  visit_roots(note_any_slot, nullptr);
  if (max_sheets || LOAD(&gyre_heap_has_pinning_objects))
    gyre_visit_global_ranges(note_range, nullptr);
}

static void heal_static(void *field) {
  gyre_slot_kind kind = gyre_static_kind(field, true);
  if (kind) gyre_heal(nullptr, field, kind);
}

// A root may have been removed since it was noted, and an object may have moved.
static void heal_note(uintptr_t note) {
  if (in_heap(note)) {
    uintptr_t slot = gyre_follow(note & ~NOTE_TRACED);
    if (note & NOTE_TRACED) {
      gyre_trace(slot, gyre_heal, nullptr);
    } else {
      gyre_heal(nullptr, (gyre_word *)slot, kind_in_side(side_at(slot), slot));
    }
  } else if (gyre_static_kind((gyre_word *)note, false)) {
    heal_static((void *)note);
  } else if (gyre_static_kind((gyre_word *)note, true)) {
    gyre_with_modules_locked(heal_static, (void *)note);
  } else {
    gyre_visit_word_in_range((gyre_word *)note, true, gyre_heal, nullptr);
  }
}

void gyre_heal_noted(const gyre_chunk *chunk) {
  for (sheet *at = sheet_number(chunk->last_notes); at; at = sheet_number(at->previous)) {
    for (size_t i = 0; i < at->count; i++) {
      if (i + LOOK_AHEAD < at->count) __builtin_prefetch((void *)at->notes[i + LOOK_AHEAD], 1);
      heal_note(at->notes[i]);
    }
  }
}

static void heal_range(void *unused, uintptr_t begin, uintptr_t end) {
  visit_range(begin, end, GYRE_SIDE_LOCAL, gyre_heal, unused);
}

void gyre_heal_unnoted(void) {
  gyre_visit_statics(gyre_heal, nullptr);
  gyre_visit_ranges(gyre_heal, nullptr);
  if (LOAD_RELAXED(&dropped)) gyre_visit_global_ranges(heal_range, nullptr);
}

void gyre_forget_notes(void) {
  max_sheets = 0;
  gyre_vector_free(&late);
  gyre_vector_free(&sheets);
  FOR_EACH_CHUNK(chunk) chunk->last_notes = 0;
}
