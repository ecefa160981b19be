#include "core/life/finalizers.h"

#include "core/base/helper.h"
#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/stats.h"
#include "core/heap/forwarding.h"
#include "core/life/lookup.h"
#include "core/life/resurrection.h"
#include "core/local/nursery.h"
#include "core/mark/shade.h"
#include "core/threads/registry.h"
#include "core/threads/room.h"

enum { SLICE = 1024 };

typedef struct {
  gyre_word object;
  gyre_finalizer *finalizer;
  void *data;
} entry;

static gyre_lock lists_lock;
static gyre_vector recent, due;  // Under the lock.
static bool any_due;             // Written under the lock.
static size_t recent_visited;
static uint32_t running, awaiting;  // Finalizers, and threads that wait for there to be none.

// The collector's own. The entries from `surviving` on are condemned.
static gyre_vector waiting;
static size_t surviving;

static gyre_helper finalizer_thread;

static entry *entry_at(const gyre_vector *list, size_t index) {
  return &VECTOR_AT(list, entry, index);
}

static bool append(gyre_vector *list, const entry *entries, size_t count) {
  if (!gyre_vector_reserve(list, (list->count + count) * sizeof *entries)) return false;
  if (count) memcpy(entry_at(list, list->count), entries, count * sizeof *entries);
  list->count += count;
  return true;
}

static bool add_recent(entry added) {
  lock(&lists_lock);
  bool had_room = append(&recent, &added, 1);
  unlock(&lists_lock);
  return had_room;
}

void gyre_add_finalizer(void *pointer, gyre_finalizer *finalizer, void *data) {
  if (!finalizer) gyre_fatal("gyre_add_finalizer was given no function");
  excuse_from_leak_check(data);
  gyre_thread *thread = enter_gyre();
  uintptr_t object = gyre_expect_object(thread, pointer, "gyre_add_finalizer");
  if (object) {
    gyre_let_escape(thread, object);
    WITH_ROOM_FOR("a finalizer", add_recent((entry){object, finalizer, data}));
  }
  leave_gyre();
}

static void visit_from(const gyre_vector *list, size_t first, gyre_slot_fn *visit, void *state) {
  for (size_t i = first; i < list->count; i++)
    visit(state, &entry_at(list, i)->object, SLOT_STRONG);
}

static void visit_shared(const gyre_vector *list, gyre_slot_fn *visit, void *state) {
  lock(&lists_lock);
  for (size_t i = 0; i < list->count; i++) {
    visit(state, &entry_at(list, i)->object, SLOT_STRONG);
    if (i % SLICE == SLICE - 1) pass_lock(&lists_lock);
  }
  unlock(&lists_lock);
}

void gyre_visit_due_objects(gyre_slot_fn *visit, void *state) { visit_shared(&due, visit, state); }

void gyre_visit_new_finalizable(gyre_slot_fn *visit, void *state) {
  visit_from(&recent, recent_visited, visit, state);
  recent_visited = recent.count;
}

void gyre_visit_all_finalizable(gyre_slot_fn *visit, void *state) {
  visit_from(&recent, 0, visit, state);
  visit_from(&waiting, 0, visit, state);
  visit_from(&due, 0, visit, state);
}

// Returns false, and moves none, if there is no room for them.
static bool move_recent_to_waiting(void) {
  lock(&lists_lock);
  gyre_vector taken = recent;
  bool has_room = gyre_vector_reserve(&waiting, (waiting.count + taken.count) * sizeof(entry));
  if (has_room) recent = (gyre_vector){}, recent_visited = 0;
  unlock(&lists_lock);
  if (!has_room) return false;
  append(&waiting, taken.items, taken.count);
  gyre_vector_free(&taken);
  return true;
}

// Whatever finds no room in the next list is kept alive where it is, for a later cycle.
void gyre_condemn_finalizable(gyre_slot_fn *visit, void *state) {
  bool moved = move_recent_to_waiting();
  surviving = 0;
  for (size_t i = 0; i < waiting.count; i++) {
    entry found = *entry_at(&waiting, i);
    entry_at(&waiting, i)->object = found.object = gyre_follow(found.object);
    if (!is_marked(found.object)) continue;
    *entry_at(&waiting, i) = *entry_at(&waiting, surviving);
    *entry_at(&waiting, surviving++) = found;
  }
  visit_from(&waiting, surviving, visit, state);
  if (!moved) visit_shared(&recent, visit, state);
}

void gyre_queue_condemned(void) {
  lock(&lists_lock);
  for (size_t count; (count = min_size(SLICE, waiting.count - surviving)); waiting.count -= count) {
    if (!append(&due, entry_at(&waiting, waiting.count - count), count)) break;
    STORE_RELAXED(&any_due, true);
    pass_lock(&lists_lock);
  }
  unlock(&lists_lock);
  gyre_vector_trim(&waiting, waiting.count * sizeof(entry));
}

// The thread's stack takes over from the queue as the object's root.
static bool take_due(entry *taken) {
  gyre_thread *thread = enter_gyre();
  gyre_vector emptied = {};
  lock(&lists_lock);
  bool any = due.count;
  if (any) {
    *taken = *entry_at(&due, --due.count);
    FETCH_ADD(&running, 1);
  } else {
    emptied = due;
    due = (gyre_vector){};
  }
  STORE_RELAXED(&any_due, due.count != 0);
  unlock(&lists_lock);
  if (any && thread->conditions & WHILE_MARKING) gyre_shade(thread, taken->object);
  leave_gyre();
  gyre_vector_free(&emptied);
  return any;
}

// While it is on, every allocation and store of the thread takes the slow path.
static void set_finalizing(bool on) {
  gyre_thread *thread = enter_gyre();
  if (on) gyre_close_lanes(thread);
  thread->conditions = (thread->conditions & ~WHILE_FINALIZING) | (on ? WHILE_FINALIZING : 0);
  gyre_update_window(thread);
  leave_gyre();
}

static NOINLINE bool run_one(bool first) {
  entry taken;
  if (!take_due(&taken)) return false;
  if (first) set_finalizing(true);
  gyre_ignore_races();
  taken.finalizer(gyre_use_word(taken.object), taken.data);
  gyre_heed_races();
  gyre_check_retained_garbage(enter_gyre());
  leave_gyre();
  COUNT(finalizers_run, 1);
  if (FETCH_SUB(&running, 1) == 1 && LOAD(&awaiting)) gyre_wake(&running);
  return true;
}

static size_t run_due(void) {
  size_t count = 0;
  while (run_one(!count)) count++;
  if (count) set_finalizing(false);
  return count;
}

static void wait_for_running(void *) {
  FETCH_ADD(&awaiting, 1);
  for (uint32_t count; (count = LOAD(&running));) gyre_wait(&running, count, GYRE_NEVER);
  FETCH_SUB(&awaiting, 1);
}

size_t gyre_run_finalizers(void) {
  bool nested = enter_gyre()->conditions & WHILE_FINALIZING;
  leave_gyre();
  if (nested) return 0;
  size_t count = run_due();
  gyre_wait_lending_loader(wait_for_running, nullptr);
  return count;
}

static void *finalize_for_ever(void *unused) {
  for (;;) {
    uint32_t seen = helper_wakeups(&finalizer_thread);
    if (gyre_try_attach()) run_due();  // If not, the next cycle wakes it again.
    gyre_ignore_races();   // It sweeps its nursery, as any thread of the program's does.
    gyre_thread_detach();  // Or its stack would keep the last object.
    gyre_heed_races();
    gyre_helper_sleep(&finalizer_thread, seen, GYRE_NEVER);
  }
  return unused;
}

void gyre_wake_finalizer_thread(void) {
  if (gyre_settings.manual_finalizers || !LOAD_RELAXED(&any_due)) return;
  if (gyre_start_helper(&finalizer_thread, "gyre-finalizer", finalize_for_ever)) {
    gyre_wake_helper(&finalizer_thread);
  }
}

void gyre_await_finalizer_thread(void) {
  uint64_t progress = 0, deadline = 0;
  while (gyre_helper_exists(&finalizer_thread) && (LOAD_RELAXED(&any_due) || LOAD(&running))) {
    uint64_t count = LOAD_RELAXED(&gyre_counters.finalizers_run) + 1;
    if (count != progress) deadline = gyre_now() + 100 * MILLISECOND;
    if (gyre_now() >= deadline) return;
    progress = count;
    gyre_sleep_until(gyre_now() + MILLISECOND);
  }
}

void gyre_reset_finalizers_after_fork(void) {
  const gyre_thread *thread = gyre_this_context.thread;
  finalizer_thread = (gyre_helper){};
  awaiting = 0;
  running = thread && thread->conditions & WHILE_FINALIZING;
}
