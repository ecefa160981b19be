#include "barriers/slice.h"

#include "core/mark/weak.h"

// A slice that runs past its fields would be an ordinary buffer overflow, so the last is checked.
GYRE_INLINE gyre_slot describe_slice(gyre_thread *thread, gyre_word *first, size_t count,
                                     gyre_field_kind kind, gyre_site site) {
  gyre_slot slot = describe_slot(thread, first, kind, site);
  uintptr_t last = (uintptr_t)(first + count - 1);
  if (slot.side && !slot.traced &&
      (!in_heap(last) || kind_in_side(side_at(last), last) != slot.kind)) {
    gyre_fatal("%zu fields from %p run past the end of their array", count, (void *)first);
  }
  return slot;
}

// Static fields must be seen, to be enrolled.
bool gyre_is_covered(gyre_thread *thread, const gyre_slot *first, size_t count,
                     const void *source) {
  if (gyre_settings.verify || (!first->side && gyre_is_static(first->address))) return false;
  for (const gyre_policy *const *policy = policies_of(thread)->all; *policy; policy++) {
    if (!(*policy)->incoming || (*policy)->incoming_unless & thread->conditions) continue;
    if (!(*policy)->incoming_slice || !(*policy)->incoming_slice(thread, first, count, source))
      return false;
  }
  return true;
}

static bool needs_old_words(const gyre_thread *thread, const gyre_slot *first) {
  return policies_of(thread)->outgoing[0] &&
         (first->side & GYRE_SIDE_ALL_QUIET) != GYRE_SIDE_ALL_QUIET;
}

void gyre_log_words(gyre_thread *thread, gyre_slot slot, size_t count, gyre_moment moment,
                    gyre_site site) {
  if (moment == GYRE_BEFORE ? !needs_old_words(thread, &slot)
                            : count > 1 && gyre_is_covered(thread, &slot, count, nullptr)) {
    return;
  }
  for (gyre_word *at = slot.address, *end = at + count; at < end; at++) {
    uintptr_t word = LOAD_RELAXED(at);
    if (!word && moment == GYRE_BEFORE) continue;
    slot.address = at;
    if (moment == GYRE_AFTER) {
      show_incoming(thread, &slot, word, site);
    } else {
      apply(policies_of(thread)->outgoing, thread, &slot, word);
    }
  }
}

void gyre_log_slice(void *first, size_t count, gyre_field_kind kind, gyre_moment moment) {
  gyre_thread *thread = enter_gyre();
  if (count && (moment == GYRE_AFTER || policies_of(thread)->outgoing[0])) {
    gyre_slot slot = describe_slice(thread, first, count, kind, THIS_SITE(nullptr));
    gyre_log_words(thread, slot, count, moment, THIS_SITE(nullptr));
  }
  leave_gyre();
}

void gyre_report_unpaired_after(void) {
  gyre_fatal("a write barrier's \"after\" was called with no \"before\"");
}

// memmove may copy a word in pieces, which matters if another thread could heal it meanwhile, and
// does so for the shortest ranges, which matters to a thread that loads one.
static void move_words(gyre_word *to, const gyre_word *from, size_t count) {
  if (count >= 4 && !gyre_old_addresses_in_use) {
    memmove(to, from, count * sizeof *to);
  } else if (to < from) {
    for (size_t i = 0; i < count; i++) STORE_RELAXED(to + i, LOAD_RELAXED(from + i));
  } else {
    for (size_t i = count; i--;) STORE_RELAXED(to + i, LOAD_RELAXED(from + i));
  }
}

static void copy_piece(gyre_word *to, const gyre_word *from, size_t count, gyre_field_kind kind,
                       gyre_site site) {
  gyre_thread *thread = enter_gyre();
  gyre_slot slot = describe_slice(thread, to, count, kind, site);
  if (kind != GYRE_KIND_WEAK && gyre_is_covered(thread, &slot, count, from)) {
    gyre_log_words(thread, slot, count, GYRE_BEFORE, site);
    FENCE_RELEASE();
    move_words(to, from, count);
  } else {
    for (size_t done = 0; done < count; done++) {
      size_t i = to < from ? done : count - 1 - done;
      slot.address = to + i;
      uintptr_t word =
          kind == GYRE_KIND_WEAK ? gyre_read_weak_slot(thread, from + i) : LOAD_RELAXED(from + i);
      write_slot(thread, &slot, word, site);
    }
  }
  leave_gyre();
}

static NOINLINE void copy_in_pieces(void *to, const void *from, size_t count, gyre_field_kind kind,
                                    gyre_site site) {
  for (size_t done = 0, piece; done < count; done += piece) {
    piece = min_size(PIECE, count - done);
    size_t first = to < from ? done : count - done - piece;
    copy_piece((gyre_word *)to + first, (const gyre_word *)from + first, piece, kind, site);
  }
  gyre_keep_alive(from);
}

void gyre_copy_fields(void *to, const void *from, size_t count, gyre_field_kind kind) {
  bool quiet = gyre_open_write(to, GYRE_SIDE_ALL_QUIET) && kind != GYRE_KIND_WEAK &&
               count - 1 < PIECE &&
               gyre_side_has(&gyre_this_context, (gyre_word *)to + count - 1, GYRE_SIDE_ALL_QUIET);
  if (quiet) {
    FENCE_RELEASE();
    move_words(to, from, count);
  }
  leave_gyre();
  if (!quiet) copy_in_pieces(to, from, count, kind, THIS_SITE(nullptr));
}

// The first store shows the value to the policies, and the rest is a copy of that field.
static void fill_piece(gyre_word *to, uintptr_t word, size_t count, gyre_field_kind kind,
                       gyre_site site) {
  gyre_thread *thread = enter_gyre();
  gyre_slot slot = describe_slice(thread, to, count, kind, site);
  write_slot(thread, &slot, word, site);
  slot.address++;
  if (count > 1 && !needs_old_words(thread, &slot) &&
      gyre_is_covered(thread, &slot, count - 1, to)) {
    word = LOAD_RELAXED(to);
    FENCE_RELEASE();
    for (size_t i = 1; i < count; i++) STORE_RELAXED(to + i, word);
  } else {
    for (; slot.address < to + count; slot.address++) write_slot(thread, &slot, word, site);
  }
  leave_gyre();
}

void gyre_fill_fields(void *to, gyre_ref ref, size_t count, gyre_field_kind kind) {
  for (size_t done = 0; done < count; done += PIECE) {
    fill_piece((gyre_word *)to + done, ref.bits, min_size(PIECE, count - done), kind,
               THIS_SITE(nullptr));
  }
}
