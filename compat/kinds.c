// Objects that the program describes. A custom kind is a traced type, whose callback interprets the
// kind's descriptor; a typed object has a layout.

#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

#include "compat/compat.h"

// A descriptor's low bits say what the rest is.
enum { TAG_LENGTH, TAG_BITMAP, TAG_PROCEDURE, TAG_IN_OBJECT, TAGS };
enum { MAX_KINDS = 32, MAX_PROCEDURES = 64, WORD_BITS = 64, INDIRECT_BIAS = 16 };

// The procedure whose environment is a layout. The program's own come after those libgc reserves.
enum { LAYOUT_PROCEDURE = 1, FIRST_PROCEDURE = 8 };

// To a procedure, the visitor is the opaque top of the mark stack.
typedef gyre_visitor *mark_procedure(void *object, gyre_visitor *top, gyre_visitor *limit,
                                     uintptr_t environment);

typedef struct {
  gyre_traced_type type;
  uintptr_t descriptor;
  bool adds_size;
} custom_kind;

static custom_kind kinds[MAX_KINDS];
static unsigned kind_count = KIND_FIRST_CUSTOM;

// The macro for mark procedures filters words by these. The tracer does that better.
GYRE_API void *GC_least_plausible_heap_addr = (void *)4096;
GYRE_API void *GC_greatest_plausible_heap_addr = (void *)PTRDIFF_MAX;

GYRE_API gyre_visitor *GC_mark_and_push(void *object, gyre_visitor *top,
                                        [[maybe_unused]] gyre_visitor *limit,
                                        [[maybe_unused]] void **source) {
  gyre_visit_pinned(top, &object);
  return top;
}

static gyre_visitor *mark_by_layout(void *object, gyre_visitor *top,
                                    [[maybe_unused]] gyre_visitor *limit, uintptr_t layout) {
  for (const gyre_field_run *run = ((const gyre_layout *)layout)->runs; run->count; run++) {
    const gyre_word *first = (const gyre_word *)((char *)object + run->offset);
    gyre_visit_pinned_range(top, first, first + run->count);
  }
  return top;
}

static mark_procedure *procedures[MAX_PROCEDURES] = {[LAYOUT_PROCEDURE] = mark_by_layout};
static unsigned procedure_count = FIRST_PROCEDURE;

// It is at an offset in the object, or at one in what the object's first word points to.
static uintptr_t descriptor_in(const char *object, intptr_t offset) {
  if (offset >= 0) return *(const gyre_word *)(object + offset);
  const char *type = *(const char *const *)object;
  return type ? *(const gyre_word *)(type - offset - INDIRECT_BIAS) : TAG_LENGTH;
}

static void trace(void *object, gyre_visitor *visitor) {
  gyre_object_info info;
  gyre_inspect(object, &info);
  const custom_kind *kind = (const custom_kind *)info.type;
  uintptr_t descriptor = kind->descriptor + (kind->adds_size ? info.bytes : 0);
  while (descriptor % TAGS == TAG_IN_OBJECT) {
    descriptor = descriptor_in(object, (intptr_t)(descriptor - TAG_IN_OBJECT));
  }
  if (descriptor % TAGS == TAG_LENGTH) {
    size_t bytes = descriptor < info.bytes ? descriptor : info.bytes;
    gyre_visit_pinned_range(visitor, object, (char *)object + bytes);
  } else if (descriptor % TAGS == TAG_BITMAP) {
    const gyre_word *word = object;
    for (uintptr_t bits = descriptor - TAG_BITMAP; bits; bits <<= 1, word++) {
      if (bits >> (WORD_BITS - 1)) gyre_visit_pinned(visitor, word);
    }
  } else {
    descriptor /= TAGS;
    procedures[descriptor % MAX_PROCEDURES](object, visitor, nullptr, descriptor / MAX_PROCEDURES);
  }
}

// Gyre has no free lists, so these stay empty. There is one for each size up to 2 KiB.
GYRE_API void **GC_new_free_list(void) {
  return compat_need(calloc(2048 / GYRE_GRANULE + 1, sizeof(void *)));
}

GYRE_API unsigned GC_new_kind([[maybe_unused]] void **free_lists, uintptr_t descriptor,
                              int adds_size, [[maybe_unused]] int clears) {
  unsigned kind = __atomic_fetch_add(&kind_count, 1, __ATOMIC_RELAXED);
  if (kind >= MAX_KINDS) compat_stop(__func__, "was called too often");
  kinds[kind] = (custom_kind){{"a custom kind", trace}, descriptor, adds_size};
  return kind;
}

GYRE_API unsigned GC_new_proc(mark_procedure *procedure) {
  unsigned index = __atomic_fetch_add(&procedure_count, 1, __ATOMIC_RELAXED);
  if (index >= MAX_PROCEDURES) compat_stop(__func__, "was called too often");
  procedures[index] = procedure;
  return index;
}

ALIAS(GC_new_free_list_inner, GC_new_free_list);
ALIAS(GC_new_kind_inner, GC_new_kind);
ALIAS(GC_new_proc_inner, GC_new_proc);

void *compat_alloc_custom(size_t bytes, int kind) {
  if ((unsigned)kind >= PEEK(kind_count)) compat_stop("GC_generic_malloc", "was given no kind");
  return gyre_alloc_traced(&kinds[kind].type, bytes + (bytes < SIZE_MAX));
}

int compat_kind_of_type(const gyre_traced_type *type) {
  return (int)((const custom_kind *)type - kinds);
}

GYRE_API uintptr_t GC_make_descriptor(const uintptr_t *bitmap, size_t words) {
  gyre_layout *layout =
      compat_need(calloc(1, sizeof *layout + (words / 2 + 2) * sizeof(gyre_field_run)));
  gyre_field_run *runs = (gyre_field_run *)(layout + 1), *run = nullptr;
  *layout = (gyre_layout){.name = "a typed object", .alignment = sizeof(gyre_word), .runs = runs};
  for (size_t word = 0; word < words; word++) {
    if (!(bitmap[word / WORD_BITS] >> word % WORD_BITS & 1)) continue;
    size_t offset = word * sizeof(gyre_word);
    if (!run || offset != layout->size) {
      run = run ? run + 1 : runs;
      *run = (gyre_field_run){offset, 0, GYRE_KIND_STRONG};
    }
    run->count++;
    layout->size = offset + sizeof(gyre_word);
  }
  return ((uintptr_t)layout * MAX_PROCEDURES + LAYOUT_PROCEDURE) * TAGS + TAG_PROCEDURE;
}

// Its size ends with its last pointer.
static gyre_layout layout_of(uintptr_t descriptor, const char *call) {
  if (descriptor % (TAGS * MAX_PROCEDURES) != LAYOUT_PROCEDURE * TAGS + TAG_PROCEDURE) {
    compat_stop(call, "needs a descriptor from GC_make_descriptor");
  }
  return *(const gyre_layout *)(descriptor / TAGS / MAX_PROCEDURES);
}

GYRE_API void *GC_malloc_explicitly_typed(size_t bytes, uintptr_t descriptor) {
  gyre_layout layout = layout_of(descriptor, __func__);
  size_t wanted = size_for_gyre(bytes);
  void *object =
      wanted < layout.size ? gyre_alloc(&layout) : gyre_alloc_flex(&layout, wanted - layout.size);
  return compat_finish_allocation(object, bytes);
}

ALIAS(GC_malloc_explicitly_typed_ignore_off_page, GC_malloc_explicitly_typed);

GYRE_API void *GC_calloc_explicitly_typed(size_t count, size_t bytes, uintptr_t descriptor) {
  gyre_layout layout = layout_of(descriptor, __func__);
  layout.size = bytes;
  size_t total;
  if (ckd_mul(&total, count, bytes)) total = SIZE_MAX;
  return compat_finish_allocation(gyre_alloc_array(&layout, count), total);
}
