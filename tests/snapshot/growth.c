// Heaps that change: a cache that leaks, a long list, and threads that keep moving objects about.

#include "tests/snapshot/subject.h"

typedef struct session {
  GYRE_FIELD(struct session) next;
  GYRE_FIELD(char) user;
  GYRE_FIELD(uint8_t) buffer;
} session;
GYRE_LAYOUT(session, next, user, buffer);

typedef GYRE_FIELD(session) session_field;

typedef struct {
  GYRE_FIELD(session_field) buckets;
  long count;
  GYRE_FIELD(session) closed;
} server;
GYRE_LAYOUT(server, buckets, closed);

enum { BUCKETS = 64, THREADS = 3, LINKS_EACH = 300 };

static GYRE_FIELD(server) the_server;

// A session that is replaced goes on a list that nothing empties.
static void serve(void *count) {
  server *self = GYRE_LOAD(the_server);
  for (long i = 0; i < *(long *)count; i++) {
    session *opened = GYRE_NEW(session);
    GYRE_STORE(opened->user, GYRE_NEW_ARRAY(char, 12));
    GYRE_STORE(opened->buffer, GYRE_NEW_ARRAY(uint8_t, 200));
    session *old = GYRE_EXCHANGE(GYRE_LOAD(self->buckets)[self->count++ % BUCKETS], opened);
    if (old) GYRE_STORE(old->next, GYRE_EXCHANGE(self->closed, old));
  }
}

static void start_server(void *) {
  GYRE_STORE(the_server, GYRE_NEW(server));
  GYRE_STORE(GYRE_LOAD(the_server)->buckets, GYRE_NEW_FIELDS(session_field, BUCKETS));
  serve(&(long){BUCKETS});
}

void scene_of_leak(long count) {
  gyre_retain(gyre_alloc_bytes(1));  // So that a block is pinned.
  test_run_and_forget(start_server, nullptr);
  CHECK(gyre_write_snapshot("before.heap") == 0);
  test_run_and_forget(serve, &count);
  CHECK(gyre_write_snapshot("after.heap") == 0);
}

typedef struct bead {
  GYRE_FIELD(struct bead) next;
  gyre_tagged_field value;
} bead;
GYRE_LAYOUT(bead, next, value);

static GYRE_FIELD(bead) string_of_beads;

static void push(bead *first) { GYRE_STORE(first->next, GYRE_EXCHANGE(string_of_beads, first)); }

static void make_list(void *length) {
  for (long i = 0; i < *(long *)length; i++) push(GYRE_NEW(bead));
}

void scene_of_list(long length) {
  test_run_and_forget(make_list, &length);
  CHECK(gyre_write_snapshot("list.heap") == 0);
}

static bool done;
static unsigned started;

// The last of the thread's beads is for ever being moved to the front, and for a while has only a
// register or a stack word to refer to it. A walk that ran beside this would miss some.
static void *rotate(void *collects) {
  bead *first = GYRE_NEW(bead);
  for (int i = 1; i < LINKS_EACH; i++) {
    bead *added = GYRE_NEW(bead);
    GYRE_STORE(added->next, first);
    first = added;
    test_litter(256);
  }
  __atomic_fetch_add(&started, 1, __ATOMIC_SEQ_CST);
  for (long turn = 0; !__atomic_load_n(&done, __ATOMIC_SEQ_CST); turn++) {
    bead *before_last = first;
    while (GYRE_LOAD(GYRE_LOAD(before_last->next)->next))
      before_last = GYRE_LOAD(before_last->next);
    bead *last = GYRE_EXCHANGE(before_last->next, nullptr);
    gyre_alloc_bytes(100);
    GYRE_STORE(last->next, first);
    first = last;
    if (collects && turn % 16 == 0) gyre_collect();
    sched_yield();
  }
  return nullptr;
}

void scene_of_motion(long snapshots) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK(!gyre_thread_create(&threads[i], nullptr, rotate, i ? nullptr : &done));
  while (__atomic_load_n(&started, __ATOMIC_SEQ_CST) < THREADS) sched_yield();
  for (long i = 0; i < snapshots; i++) {
    char name[48];
    snprintf(name, sizeof name, "motion%ld.heap", i);
    CHECK(gyre_write_snapshot(name) == 0);
    gyre_collect();
  }
  while (test_plan() != GYRE_PLAN_CONSERVATIVE && !test_stats().objects_moved) gyre_collect();
  __atomic_store_n(&done, true, __ATOMIC_SEQ_CST);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], nullptr);
}
