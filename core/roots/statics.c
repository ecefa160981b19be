#include "core/roots/statics.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include "core/base/lock.h"
#include "core/base/os.h"
#include "core/roots/modules.h"

enum { MAX_MODULES = 1024, SLICE = 4096 };

// Read with no lock, and written under it. `identity` is written last and cleared first.
typedef struct {
  uint64_t identity;  // Tells a library from a later one at the same address.
  uintptr_t begin, end;
  uint8_t *kinds;      // One for each word.
  gyre_vector fields;  // Their addresses. Under the lock.
} module;

static gyre_lock statics_lock;
static module *modules;  // The first is the program.
static size_t module_count;

static bool describe(const void *address, module *found) {
  struct dl_find_object object;
  if (_dl_find_object((void *)address, &object)) return false;
  *found =
      (module){.begin = (uintptr_t)object.dlfo_map_start, .end = (uintptr_t)object.dlfo_map_end};
  uint64_t mixed = (uintptr_t)object.dlfo_link_map * 3 + (uintptr_t)object.dlfo_eh_frame;
  found->identity = hash_word(hash_word(mixed) + found->end * 3 + found->begin) | 1;
  return true;
}

static size_t kinds_size(const module *self) {
  return (self->end - self->begin) / sizeof(gyre_word) + 1;
}

static module *find_described(const module *described) {
  for (size_t i = 0, count = LOAD_ACQUIRE(&module_count); i < count; i++) {
    if (LOAD_ACQUIRE(&modules[i].identity) == described->identity) return &modules[i];
  }
  return nullptr;
}

static module *add_module(const module *described) {
  size_t i = 1;
  while (i < module_count && modules[i].identity) i++;
  if (i == MAX_MODULES) gyre_fatal("more than %d libraries have static fields", MAX_MODULES - 1);
  modules[i].begin = described->begin;
  modules[i].end = described->end;
  STORE_RELEASE(&modules[i].identity, described->identity);
  STORE_RELEASE(&module_count, max_size(module_count, i + 1));
  return &modules[i];
}

static void extend_program(void *program, uintptr_t begin, uintptr_t end) {
  module *self = program;
  if (!self->begin) self->begin = begin;
  self->end = end;
}

void gyre_find_program_data(void) {
  modules = gyre_map(MAX_MODULES * sizeof *modules);
  if (!modules) gyre_no_memory_for("the list of static fields");
  gyre_visit_program_data(extend_program, &modules[0]);
  module_count = 1;
}

static bool contains(const module *self, const gyre_word *field) {
  return (uintptr_t)field - self->begin < self->end - self->begin;
}

static gyre_slot_kind kind_in(const module *self, const gyre_word *field) {
  const uint8_t *kinds = self ? LOAD_ACQUIRE(&self->kinds) : nullptr;
  return kinds ? LOAD_ACQUIRE(&kinds[((uintptr_t)field - self->begin) / sizeof *field]) : SLOT_DATA;
}

gyre_slot_kind gyre_static_kind(const gyre_word *field, bool with_libraries) {
  if (contains(&modules[0], field)) return kind_in(&modules[0], field);
  module described;
  if (!with_libraries || !describe(field, &described)) return SLOT_DATA;
  return kind_in(find_described(&described), field);
}

static NOINLINE void enrol(const module *described, gyre_word *field, gyre_slot_kind kind) {
  lock(&statics_lock);
  module *self = described ? find_described(described) : &modules[0];
  if (!self) self = add_module(described);
  if (!self->kinds) STORE_RELEASE(&self->kinds, gyre_map(kinds_size(self)));
  if (!self->kinds || (!kind_in(self, field) && !VECTOR_PUSH(&self->fields, gyre_word *, field))) {
    gyre_no_memory_for("the list of static fields");
  }
  STORE_RELEASE(&self->kinds[((uintptr_t)field - self->begin) / sizeof *field], kind);
  unlock(&statics_lock);
}

bool gyre_is_static(const gyre_word *field) {
  module described;
  return contains(&modules[0], field) || describe(field, &described);
}

bool gyre_enrol_static(gyre_word *field, gyre_slot_kind kind) {
  module described;
  if (contains(&modules[0], field)) {
    if (kind_in(&modules[0], field) != kind) enrol(nullptr, field, kind);
  } else if (describe(field, &described)) {
    if (kind_in(find_described(&described), field) != kind) enrol(&described, field, kind);
  } else {
    return false;
  }
  return true;
}

static void visit_module(module *self, struct gyre_visitor *visitor) {
  for (size_t i = 0; i < self->fields.count; i++) {
    gyre_word *field = VECTOR_AT(&self->fields, gyre_word *, i);
    visitor->visit(visitor->state, field, kind_in(self, field));
    if (i % SLICE == SLICE - 1) pass_lock(&statics_lock);
  }
}

static void drop_module(module *self) {
  STORE(&self->identity, 0);
  munmap(self->kinds, kinds_size(self));
  self->kinds = nullptr;
  gyre_vector_free(&self->fields);
}

// One that dlopen is still loading may turn out to be the same again. A store to its field would
// then find that enrolled, so it must stay so.
static void visit_libraries(void *visitor) {
  lock(&statics_lock);
  for (size_t i = 1; i < module_count; i++) {
    module loaded;
    if (!modules[i].identity) continue;
    bool known = describe((void *)modules[i].begin, &loaded);
    if (known && loaded.identity == modules[i].identity) {
      visit_module(&modules[i], visitor);
    } else if (known || !gyre_module_is_listed_at(modules[i].begin)) {
      drop_module(&modules[i]);
    }
  }
  unlock(&statics_lock);
}

void gyre_visit_statics(gyre_slot_fn *visit, void *state) {
  struct gyre_visitor visitor = {visit, state};
  lock(&statics_lock);
  visit_module(&modules[0], &visitor);
  unlock(&statics_lock);
  if (LOAD(&module_count) > 1) gyre_with_modules_locked(visit_libraries, &visitor);
}
