// The roots of threads and fibres. The collector's own scan says which objects each keeps, and
// this then looks for the words that do it.

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "arch/arch.h"
#include "core/base/guarded.h"
#include "core/base/os.h"
#include "core/roots/fibres.h"
#include "core/snapshot/frames.h"
#include "core/threads/stack.h"
#include "core/threads/thread_locals.h"

typedef struct {
  gyre_snapshot *snapshot;
  const gyre_thread *thread;  // NULL for a suspended fibre.
  gyre_table kept;            // Its objects, each with whether a word has been found.
  gyre_frames frames;
  gyre_snapshot_root root;  // What is known of the word that is being looked at.
} listing;

static void keep(void *state, uintptr_t address) {
  listing *self = state;
  uintptr_t object = gyre_object_kept_by(address, self->thread);
  if (object && !gyre_table_add(&self->kept, object)) self->snapshot->out_of_memory = true;
}

static void keep_slot(void *self, gyre_word *slot, gyre_slot_kind kind) {
  keep(self, address_in(*slot, kind));
}

// A thread that glibc made has its descriptor and its thread-locals above its stack.
static void name_word(const listing *self, gyre_snapshot_root *root) {
  const gyre_thread *thread = self->thread;
  if (root->kind != ROOT_THREAD_LOCAL) root->frame = gyre_frame_of(&self->frames, root->address);
  if (root->kind == ROOT_REGISTER) {
    if (!gyre_table_find(&self->frames.owners, root->address) && self->frames.bounds.count > 1) {
      root->frame = self->frames.first;
    }
    root->address = 0;
  } else if (thread && !root->frame) {
    gyre_place place = gyre_place_of_thread_local(self->snapshot, thread->handle, root->address);
    if (place.symbol || root->address - thread->handle < gyre_page_size())
      root->kind = ROOT_THREAD_LOCAL;
    root->symbol = place.symbol;
    root->detail = place.offset;
  }
}

static void list_address(void *state, uintptr_t address) {
  listing *self = state;
  gyre_snapshot_root root = self->root;
  root.object = gyre_object_kept_by(address, self->thread);
  gyre_entry *kept = root.object ? gyre_table_find(&self->kept, root.object) : nullptr;
  if (!kept) return;
  kept->value = true;
  name_word(self, &root);
  SNAPSHOT_PUSH(self->snapshot, &self->snapshot->roots, gyre_snapshot_root, root);
}

static void list_words(void *state, uintptr_t begin, uintptr_t end) {
  listing *self = state;
  for (uintptr_t at = align_up(begin, sizeof at), word; at + sizeof at <= end; at += sizeof at) {
    if (self->thread && at - (uintptr_t)self->thread->context < sizeof(gyre_context)) continue;
    self->root.address = at;
    uintptr_t from = at;
    if (self->root.kind == ROOT_THREAD_LOCAL) {
      if (!gyre_try_read(&word, (void *)at, 1)) return;
      from = (uintptr_t)&word;
    }
    gyre_visit_stack_words(from, from + sizeof at, list_address, self);
  }
}

static void record_thread_name(gyre_snapshot *self, pid_t id) {
  char path[64], name[64] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/comm", id);
  int file = id ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  ssize_t length = file < 0 ? 0 : read(file, name, sizeof name);
  if (file >= 0) close(file);
  name[length > 0 ? length - 1 : 0] = 0;  // In place of the newline.
  gyre_record_text(self, name);
}

// `fibre` is NULL for a thread's own stack.
static void list_stack(listing *self, const gyre_fibre *fibre, const gyre_stop *stop, uintptr_t low,
                       uintptr_t high) {
  gyre_snapshot *snapshot = self->snapshot;
  gyre_free_frames(&self->frames);
  self->frames = gyre_unwind(snapshot, self->thread, stop, high);
  gyre_record_number(snapshot, self->thread ? self->thread->id : 0);
  record_thread_name(snapshot, self->thread ? self->thread->id : 0);
  gyre_record_number(snapshot, (uintptr_t)fibre);
  gyre_record_number(snapshot, snapshot->records[SECTION_FRAMES] + 1 - self->frames.first);
  self->root = (gyre_snapshot_root){
      .kind = ROOT_STACK, .pins = true, .stack = gyre_end_record(snapshot, SECTION_STACKS) + 1};
  uintptr_t begin = stop->stack_pointer - (stop->context ? gyre_arch_red_zone() : 0);
  if (!stop->alternate_top) {
    list_words(self, max_size(begin, low), high);
    return;
  }
  // Only the frames below the handler's are kept, since the search needs them in order.
  list_words(self, begin, stop->alternate_top);
  uintptr_t *bounds = self->frames.bounds.items;
  size_t skipped = 0, count = self->frames.bounds.count;
  while (skipped < count && bounds[skipped] - begin < stop->alternate_top - begin) skipped++;
  if (skipped == count || bounds[skipped] < low) return;
  memmove(bounds, bounds + skipped, (self->frames.bounds.count -= skipped) * sizeof *bounds);
  self->frames.first += skipped;
  list_words(self, bounds[0], high);
}

static void list_registers(listing *self, const ucontext_t *context) {
  self->root.kind = ROOT_REGISTER;
  for (int number = 0; context && number < GYRE_ARCH_MAX_REGISTERS; number++) {
    uintptr_t *place = gyre_arch_register((ucontext_t *)context, number);
    if (place) list_words(self, (uintptr_t)place, (uintptr_t)(place + 1));
  }
}

// Some objects have had no word found. They are in vector registers, or in sums and differences of
// general ones; or in a sanitizer's fake frames, or on a stack that could not be followed.
static void finish(listing *self, snapshot_root_kind kind) {
  for (size_t i = 0; i < self->kept.capacity; i++) {
    const gyre_entry *kept = &self->kept.entries[i];
    if (!kept->key || kept->value) continue;
    SNAPSHOT_PUSH(self->snapshot, &self->snapshot->roots, gyre_snapshot_root,
                  (gyre_snapshot_root){kept->key, kind, true, .stack = self->root.stack});
  }
  gyre_table_free(&self->kept);
  gyre_free_frames(&self->frames);
}

void gyre_list_thread_roots(gyre_snapshot *snapshot, const gyre_thread *thread) {
  listing self = {snapshot, .thread = thread};
  gyre_visit_thread_roots(thread, keep, &self);
  if (thread->fibre) {
    list_stack(&self, nullptr, &(gyre_stop){.stack_pointer = thread->home.pointer},
               thread->home.low, thread->home.high);
  }
  list_stack(&self, thread->fibre, &thread->stop, thread->stack_low, thread->stack_high);
  list_registers(&self, thread->stop.context);
  self.root.kind = ROOT_THREAD_LOCAL;
  gyre_visit_thread_locals(thread, list_words, &self);
  finish(&self, thread->stop.context ? ROOT_REGISTER : ROOT_STACK);
}

void gyre_list_fibre_roots(void *snapshot, const gyre_fibre *fibre) {
  if (fibre->stack_pointer == fibre->high) return;
  listing self = {snapshot, .thread = nullptr};
  gyre_visit_fibre(fibre, keep_slot, &self);
  list_stack(&self, fibre, &(gyre_stop){.stack_pointer = fibre->stack_pointer}, fibre->low,
             fibre->high);
  finish(&self, ROOT_STACK);
}
