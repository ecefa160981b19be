// Events wait in a ring, and the threads that record them take turns to write them out: one does
// when a quarter of the ring has filled, or when the last write was a while ago. A thread that
// finds its place still taken writes its own event straight to the file. So none is lost, nobody
// waits for a thread that has been interrupted, and no extra thread is needed. The file's order is
// free.

#include "core/monitor/trace.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/report.h"
#include "core/base/timeline.h"
#include "core/monitor/trace_event.h"
#include "core/monitor/trace_file.h"

constexpr uint64_t WRITE_INTERVAL = 10 * MILLISECOND;
constexpr uint64_t NAME_INTERVAL = MILLISECOND;
constexpr uint64_t LAST_PATIENCE = 5 * SECOND;

enum { PLACES = 1024 };
enum { EMPTY, FILLING, FULL };

typedef struct {
  uint32_t state;
  gyre_event event;
} place;

typedef struct {
  uint64_t tickets;
  uint64_t next_write;
  uint32_t writing;  // Whoever sets it may empty places, and use `text`.
  place places[PLACES];
  char text[32 * KIB];
} recorder;

static recorder *ring;  // NULL unless there is a trace.

static THREAD_LOCAL struct {
  pid_t id;  // 0 until it has recorded something.
  uint64_t next_look;
  char name[THREAD_NAME_SIZE];
} self;

typedef struct {
  uint64_t mask;
  int saved_errno;
} surroundings;

// No handler may stop a writer, or jump away from it. By the system call, since libc's would
// unblock cancellation, which Gyre's handlers have blocked.
static surroundings shut_out_signals(void) {
  surroundings outside = {.saved_errno = errno};
  uint64_t all_but_faults = ~bit_run(SIGSEGV - 1, 1);
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all_but_faults, &outside.mask, sizeof outside.mask);
  return outside;
}

static void restore(surroundings outside) {
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &outside.mask, nullptr, sizeof outside.mask);
  errno = outside.saved_errno;
}

static NOINLINE void write_alone(const gyre_event *event) {
  surroundings outside = shut_out_signals();
  char text[MAX_EVENT_TEXT];
  gyre_append_to_trace(text, gyre_format_event(text, getpid(), event));
  restore(outside);
}

// Returns whether enough have gathered to be written.
static bool put(const gyre_event *event) {
  uint64_t ticket = FETCH_ADD(&ring->tickets, 1);
  place *own = &ring->places[ticket % PLACES];
  if (!COMPARE_AND_SWAP(&own->state, EMPTY, FILLING)) {
    write_alone(event);
    return true;
  }
  own->event = *event;
  STORE_RELEASE(&own->state, FULL);
  return (ticket + 1) % (PLACES / 4) == 0;
}

// Nothing tells of a new name, so a thread looks at its own now and then.
static bool put_name_if_new(uint64_t now) {
  gyre_event event = {.kind = EVENT_THREAD_NAME, .thread = self.id ? self.id : gettid()};
  self.next_look = now + NAME_INTERVAL;
  prctl(PR_GET_NAME, event.thread_name);
  if (self.id && !memcmp(self.name, event.thread_name, sizeof self.name)) return false;
  self.id = event.thread;
  memcpy(self.name, event.thread_name, sizeof self.name);
  return put(&event);
}

// Oldest first, so that a thread's last name is the one that stays.
static void write_ring(void) {
  pid_t process = getpid();
  char *end = ring->text;
  for (uint64_t i = 0, oldest = LOAD(&ring->tickets); i < PLACES; i++) {
    place *next = &ring->places[(oldest + i) % PLACES];
    if (LOAD_ACQUIRE(&next->state) != FULL) continue;
    end = gyre_format_event(end, process, &next->event);
    STORE_RELEASE(&next->state, EMPTY);
    if (end + MAX_EVENT_TEXT <= ring->text + sizeof ring->text) continue;
    gyre_append_to_trace(ring->text, end);
    end = ring->text;
  }
  gyre_append_to_trace(ring->text, end);
}

static bool take_turn(uint64_t deadline) {
  while (EXCHANGE(&ring->writing, 1)) {
    if (gyre_now() >= deadline) return false;
    sched_yield();
  }
  return true;
}

// The time that it takes is the trace's own doing, and is shown as such.
static void write_waiting(uint64_t deadline) {
  surroundings outside = shut_out_signals();
  if (take_turn(deadline)) {
    uint64_t start = gyre_now();
    STORE_RELAXED(&ring->next_write, start + WRITE_INTERVAL);
    write_ring();
    if (self.id) {
      put(&(gyre_event){EVENT_SPAN, self.id, start, {{"write the trace", gyre_now() - start}}});
    }
    STORE(&ring->writing, 0);
  }
  restore(outside);
}

static void record(gyre_event event, uint64_t now) {
  if (!LOAD_ACQUIRE(&ring)) return;
  bool is_due = (!self.id || now >= self.next_look) && put_name_if_new(now);
  event.thread = self.id;
  is_due |= put(&event) || now >= LOAD_RELAXED(&ring->next_write);
  if (is_due && !LOAD_RELAXED(&ring->writing)) write_waiting(0);
}

void gyre_record_span(const char *name, uint64_t start, uint64_t end) {
  record((gyre_event){EVENT_SPAN, .time = start, .name = name, .amount = end - start}, end);
}

void gyre_record_bytes(const char *name, uint64_t time, uint64_t bytes) {
  record((gyre_event){EVENT_BYTES, .time = time, .name = name, .amount = bytes}, time);
}

static void flush(uint64_t patience) {
  if (!LOAD_ACQUIRE(&ring)) return;
  uint64_t now = gyre_now();
  if (self.id) put_name_if_new(now);
  write_waiting(now + patience);
}

void gyre_flush_trace(void) { flush(0); }
void gyre_save_trace(void) { flush(LAST_PATIENCE); }

// Other threads may still be running. What they record from now on is after the trace's end.
__attribute__((destructor(101))) static void finish(void) {
  if (!LOAD_ACQUIRE(&ring)) return;
  gyre_save_trace();
  surroundings outside = shut_out_signals();
  gyre_close_trace_file(gyre_now() + LAST_PATIENCE);
  restore(outside);
}

void gyre_start_trace(void) {
  if (!gyre_settings.trace) return;
  surroundings outside = shut_out_signals();
  gyre_open_trace_file();
  recorder *memory = gyre_map(sizeof *memory);
  if (!memory) gyre_no_memory_for("the trace");
  STORE_RELEASE(&ring, memory);
  restore(outside);
}

// The events that wait are the parent's to write.
static void reset_after_fork(void) {
  if (!ring) return;
  memset(ring, 0, offsetof(recorder, text));
  self.id = 0;
  gyre_leave_trace_file_to_parent();
}

// Before Gyre's own handler, which unblocks signals.
__attribute__((constructor(102))) static void guard_fork(void) {
  pthread_atfork(nullptr, nullptr, reset_after_fork);
}
