// What the reader tells types by: the program's layouts, and each object's shape.

#include <link.h>

#include "core/snapshot/snapshot.h"

static void record_target(gyre_snapshot *self, const gyre_noted_member *member) {
  char name[GYRE_NAME_PIECES * GYRE_NAME_PIECE_BYTES + 1] = "";
  for (size_t i = 0; i < sizeof name - 1; i++) {
    name[i] = (char)(member->target[i / GYRE_NAME_PIECE_BYTES] >> i % GYRE_NAME_PIECE_BYTES * 8);
  }
  gyre_record_text(self, member->kind == GYRE_KIND_TAGGED ? "" : name);
}

// Every file that includes a layout has a note of it.
static void encode_layout(gyre_snapshot *self, const gyre_noted_type *type) {
  const gyre_noted_member *member = (const gyre_noted_member *)(type + 1);
  const char *name = (const char *)(member + type->members);
  gyre_record_text(self, name);
  gyre_record_number(self, type->size);
  gyre_record_number(self, type->members);
  for (size_t i = 0; i < type->members; i++, member++) {
    gyre_record_text(self, name += strlen(name) + 1);
    gyre_record_number(self, member->offset / sizeof(gyre_word));
    gyre_record_number(self, member->count);
    gyre_record_number(self, member->kind);
    record_target(self, member);
  }
  gyre_end_distinct_record(self, SECTION_LAYOUTS);
}

static void read_notes(gyre_snapshot *self, uintptr_t at, uintptr_t end) {
  const size_t alignment = sizeof(uint32_t);
  while (at + sizeof(Elf64_Nhdr) <= end) {
    const Elf64_Nhdr *note = (const Elf64_Nhdr *)at;
    uintptr_t descriptor = align_up(at + sizeof *note + note->n_namesz, alignment);
    if (note->n_namesz && descriptor + note->n_descsz > end) return;
    if (note->n_type == GYRE_NOTE_LAYOUT && note->n_namesz == sizeof "Gyre" &&
        !memcmp(note + 1, "Gyre", sizeof "Gyre")) {
      encode_layout(self, (const gyre_noted_type *)descriptor);
    }
    // A linker may leave zeros before a note that has a wider alignment.
    at = note->n_namesz ? align_up(descriptor + note->n_descsz, alignment) : at + alignment;
  }
}

static int read_module(struct dl_phdr_info *module, size_t, void *self) {
  for (const Elf64_Phdr *segment = module->dlpi_phdr;
       segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
    uintptr_t begin = module->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_NOTE) read_notes(self, begin, begin + segment->p_memsz);
  }
  return 0;
}

void gyre_encode_layouts(gyre_snapshot *self) { dl_iterate_phdr(read_module, self); }

// The data after the last field is left out, so that objects of many sizes share a shape.
static void record_runs(gyre_snapshot *self, uintptr_t object) {
  gyre_slot_kind kind = SLOT_DATA;
  uintptr_t begin = object, end = object + gyre_described_size(object);
  for (uintptr_t at = object; at <= end; at += sizeof(gyre_word)) {
    gyre_slot_kind next = at < end ? kind_in_side(side_at(at), at) : SLOT_DATA;
    if (next == kind) continue;
    if (at > begin) gyre_record_number(self, (at - begin) / sizeof(gyre_word) * 4 + kind);
    begin = at;
    kind = next;
  }
}

size_t gyre_encode_shape(gyre_snapshot *self, uintptr_t object) {
  uint8_t side = side_at(object);
  snapshot_shape_kind kind = has_shape(side, SIDE_AMBIGUOUS)   ? SHAPE_CONSERVATIVE
                             : has_shape(side, SIDE_TRACED)    ? SHAPE_TRACED
                             : has_shape(side, SIDE_EPHEMERON) ? SHAPE_EPHEMERON
                                                               : SHAPE_DECLARED;
  const char *name = kind == SHAPE_TRACED ? gyre_trailer_of(object)->type->name : nullptr;
  gyre_record_number(self, kind);
  gyre_record_text(self, name ? name : "");
  if (kind == SHAPE_DECLARED) record_runs(self, object);
  gyre_record_number(self, 0);
  return gyre_end_distinct_record(self, SECTION_SHAPES);
}
