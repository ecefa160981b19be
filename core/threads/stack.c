#include "core/threads/stack.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch/arch.h"
#include "core/base/guarded.h"
#include "core/base/os.h"
#include "core/heap/object.h"
#include "core/threads/checkers.h"
#include "core/threads/thread_locals.h"

typedef struct {
  const gyre_context *context;
  gyre_address_fn *visit;
  void *state;
  size_t bytes;
  void *fake_stack;
} scan;

typedef struct {
  void *low, *high;
} fake_frame;

static bool on_own_stack(const gyre_thread *thread, uintptr_t address) {
  return address >= thread->stack_low && address < thread->stack_high;
}

extern void *__libc_stack_end;

// An unlimited stack still has other mappings below it, though none this near.
constexpr size_t MAX_FIRST_STACK = 64 * KIB * MIB;

// glibc would look for this one in /proc, which is slow and may be absent. The program may raise
// its limit at any time.
static bool adopt_first_stack(gyre_thread *thread, uintptr_t stack_pointer) {
  struct rlimit limit;
  uintptr_t high = (uintptr_t)__libc_stack_end;
  if (getrlimit(RLIMIT_STACK, &limit)) return false;
  size_t size = min_size(min_size(limit.rlim_cur, MAX_FIRST_STACK), high);
  if (high - stack_pointer > size) return false;
  thread->stack_low = high - size;
  thread->stack_high = high;
  return true;
}

void gyre_find_stack(gyre_thread *thread) {
  thread->fake_stack = current_fake_stack();
  if (thread->id == getpid() && adopt_first_stack(thread, (uintptr_t)__builtin_frame_address(0)))
    return;
  pthread_attr_t attributes;
  int error = pthread_getattr_np(thread->handle, &attributes);
  if (error) gyre_fatal("cannot find this thread's stack: %s", strerror(error));
  void *low;
  size_t size;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  thread->stack_low = (uintptr_t)low;
  thread->stack_high = (uintptr_t)low + size;
}

// A thread that exits on a fibre jumps back to its own stack, for its destructors.
static void notice_return_home(gyre_thread *thread, uintptr_t stack_pointer) {
  if (!thread->fibre || thread->handler_depth || on_own_stack(thread, stack_pointer) ||
      stack_pointer < thread->home.low || stack_pointer >= thread->home.high) {
    return;
  }
  STORE(&thread->fibre->running, false);
  thread->fibre = nullptr;
  thread->stack_low = thread->home.low;
  thread->stack_high = thread->home.high;
}

static void stop(gyre_thread *thread, uintptr_t stack_pointer, const ucontext_t *context) {
  notice_return_home(thread, stack_pointer);
  thread->stop = (gyre_stop){.stack_pointer = stack_pointer, .context = context};
  stack_t alternate;
  // An alternate stack may be an array on the thread's own, above the frames that are in use.
  bool may_be_elsewhere = thread->handler_depth || !on_own_stack(thread, stack_pointer);
  if (!may_be_elsewhere || sigaltstack(nullptr, &alternate)) return;
  if (stack_pointer - (uintptr_t)alternate.ss_sp < alternate.ss_size) {
    thread->stop.alternate_top = (uintptr_t)alternate.ss_sp + alternate.ss_size;
  } else if (thread->stack_high == (uintptr_t)__libc_stack_end) {
    adopt_first_stack(thread, stack_pointer);
  }
}

void gyre_stop_in_handler(gyre_thread *thread, const ucontext_t *context) {
  stop(thread, gyre_arch_stack_pointer(context), context);
}

void gyre_stop_at(gyre_thread *thread, void *stack_pointer) {
  stop(thread, (uintptr_t)stack_pointer, nullptr);
}

static void visit_if_in_heap(scan *self, uintptr_t word) {
  uintptr_t address = address_in(word, SLOT_AMBIGUOUS);
  if (!address) return;
  (void)VALGRIND_MAKE_MEM_DEFINED(&address, sizeof address);
  self->visit(self->state, address);
}

static bool is_tagged_reference(uintptr_t word) {
  const gyre_tagging *tagging = &gyre_settings.tagging;
  return (word & tagging->tag_mask) == tagging->reference_tag &&
         (word & tagging->address_mask) % GRANULE == 0;
}

// For a loop that counts down, clang may keep only the address of the element before an array's
// first. So a word in the middle of a granule also stands for the next granule.
static void visit_word(scan *self, uintptr_t word) {
  visit_if_in_heap(self, word);
  if (word % GRANULE && !is_tagged_reference(word)) visit_if_in_heap(self, align_up(word, GRANULE));
}

// The words at [begin, end) were read from `origin`.
static READS_ANY_MEMORY void scan_copy(scan *self, uintptr_t begin, uintptr_t end,
                                       uintptr_t origin) {
  const uintptr_t base = gyre_heap.base - GRANULE, size = heap_size() + GRANULE;
  const uintptr_t address_mask = gyre_settings.tagging.address_mask;
  const uintptr_t context = (uintptr_t)self->context - origin + begin;
  for (uintptr_t at = align_up(begin, sizeof at); at + sizeof at <= end; at += sizeof at) {
    uintptr_t word = *(const volatile gyre_word *)at;
    // The context's pointers are to free memory, and to whatever follows it.
    if ((word & address_mask) - base < size && at - context >= sizeof(gyre_context)) {
      visit_word(self, word);
    }
  }
  self->bytes += end - begin;
}

static READS_ANY_MEMORY void scan_fake_frames(scan *self, uintptr_t begin, uintptr_t end) {
  for (uintptr_t at = align_up(begin, sizeof at); at + sizeof at <= end; at += sizeof at) {
    void *word = (void *)*(const volatile gyre_word *)at, *low, *high;
    if (__asan_addr_is_in_fake_stack(self->fake_stack, word, &low, &high)) {
      scan_copy(self, (uintptr_t)low, (uintptr_t)high, (uintptr_t)low);
    }
  }
}

static void scan_range(const void *begin, const void *end, void *self) {
  scan_copy(self, (uintptr_t)begin, (uintptr_t)end, (uintptr_t)begin);
  if (((scan *)self)->fake_stack) scan_fake_frames(self, (uintptr_t)begin, (uintptr_t)end);
}

void gyre_visit_stack_words(uintptr_t begin, uintptr_t end, gyre_address_fn *visit, void *state) {
  scan_copy(&(scan){nullptr, visit, state, 0, nullptr}, begin, end, begin);
}

static void scan_unsafe_range(void *self, uintptr_t begin, uintptr_t end) {
  uintptr_t copy[64];
  for (uintptr_t at = align_up(begin, sizeof at), next; at + sizeof at <= end; at = next) {
    next = min_size(align_up(at + 1, sizeof copy), end);  // So that no piece spans two pages.
    size_t count = (next - at) / sizeof at;
    if (!gyre_try_read(copy, (void *)at, count)) return;
    scan_copy(self, (uintptr_t)copy, (uintptr_t)(copy + count), at);
  }
}

static void scan_listed_frames(scan *self, const gyre_fibre *fibre) {
  for (size_t i = 0; i < fibre->fake_frames.count; i++) {
    fake_frame frame = VECTOR_AT(&fibre->fake_frames, fake_frame, i);
    scan_unsafe_range(self, (uintptr_t)frame.low, (uintptr_t)frame.high);
  }
}

void gyre_visit_fibre_roots(const gyre_fibre *fibre, gyre_address_fn *visit, void *state) {
  scan self = {.visit = visit, .state = state};
  uintptr_t lowest = LOAD_ACQUIRE(&fibre->stack_pointer);
  if (lowest == fibre->high) return;
  VALGRIND_DISABLE_ERROR_REPORTING;
  scan_copy(&self, lowest, fibre->high, lowest);
  VALGRIND_ENABLE_ERROR_REPORTING;
  scan_listed_frames(&self, fibre);
}

static READS_ANY_MEMORY bool points_into(fake_frame frame, const gyre_word *at,
                                         const gyre_word *end) {
  enum { HEADER_BYTES = 32 };
  for (; at < end; at++) {
    if (*at >= (uintptr_t)frame.low - HEADER_BYTES && *at < (uintptr_t)frame.high) return true;
  }
  return false;
}

READS_ANY_MEMORY void gyre_list_fake_frames(const gyre_thread *thread) {
  gyre_fibre *fibre = thread->fibre;
  const gyre_word *begin = (gyre_word *)thread->stop.stack_pointer;
  const gyre_word *end = (gyre_word *)align_down(fibre->high, sizeof *end);
  gyre_vector *frames = &fibre->fake_frames;
  // A fibre with no fake stack of its own leaves frames on those of the threads that it has run on.
  size_t kept = 0;
  for (size_t i = 0; i < frames->count; i++) {
    fake_frame frame = VECTOR_AT(frames, fake_frame, i);
    if (!__asan_addr_is_in_fake_stack(thread->fake_stack, frame.low, nullptr, nullptr) &&
        points_into(frame, begin, end)) {
      VECTOR_AT(frames, fake_frame, kept++) = frame;
    }
  }
  frames->count = kept;
  for (const gyre_word *at = begin; at < end; at++) {
    fake_frame frame;
    if (__asan_addr_is_in_fake_stack(thread->fake_stack, (void *)*at, &frame.low, &frame.high) &&
        !VECTOR_PUSH(frames, fake_frame, frame)) {
      gyre_no_memory_for("a fibre's fake frames");
    }
  }
}

// libc's string functions keep one operand as its distance from the other, so the sums and
// differences of registers are roots too.
static void scan_general_registers(scan *self, const ucontext_t *context) {
  uintptr_t registers[GYRE_ARCH_MAX_REGISTERS];
  size_t count = gyre_arch_general_registers(context, registers);
  if (self->fake_stack)
    scan_fake_frames(self, (uintptr_t)registers, (uintptr_t)(registers + count));
  for (size_t i = 0; i < count; i++) {
    visit_word(self, registers[i]);
    for (size_t j = 0; j < count; j++) {
      if (j < i) visit_word(self, registers[i] + registers[j]);
      visit_word(self, registers[i] - registers[j]);
    }
  }
}

// A handler on the alternate stack has the interrupted stack pointer in its frame there.
static READS_ANY_MEMORY uintptr_t lowest_pointer_to_own_stack(const gyre_thread *thread,
                                                              uintptr_t begin, uintptr_t end) {
  uintptr_t lowest = thread->stack_high;
  for (uintptr_t at = align_up(begin, sizeof at); at + sizeof at <= end; at += sizeof at) {
    uintptr_t word = *(const volatile gyre_word *)at;
    // After an overflow it is beyond the end, by as much as one frame.
    if (word >= thread->stack_low - MIB) lowest = min_size(lowest, word);
  }
  return lowest;
}

// A stale word may point below all that the first thread's stack has grown to, or at its guard.
static uintptr_t first_readable(uintptr_t low, uintptr_t high) {
  const size_t page = gyre_page_size();
  uintptr_t mapped = align_down(high - 1, page), word;
  for (size_t step = MAX_FIRST_STACK; step >= page; step /= 2) {
    bool fits = mapped >= align_down(low, page) + step;
    if (fits && !syscall(SYS_msync, mapped - step, step, MS_ASYNC)) mapped -= step;
  }
  low = align_down(max_size(low, mapped), sizeof word);
  while (low < high && !gyre_try_read(&word, (void *)low, 1)) low = align_up(low + 1, page);
  return low;
}

static bool is_live_frame(const gyre_thread *thread, uintptr_t address, uintptr_t lowest) {
  const gyre_stop *stop = &thread->stop;
  return (address >= stop->stack_pointer && address < stop->alternate_top) ||
         (address >= lowest && address < thread->stack_high);
}

size_t gyre_visit_thread_roots(const gyre_thread *thread, gyre_address_fn *visit, void *state) {
  scan self = {thread->context, visit, state, 0, thread->fake_stack};
  VALGRIND_DISABLE_ERROR_REPORTING;
  const gyre_stop *stop = &thread->stop;
  uintptr_t lowest = stop->stack_pointer - (stop->context ? gyre_arch_red_zone() : 0);
  if (stop->alternate_top) {
    scan_range((void *)lowest, (void *)stop->alternate_top, &self);
    lowest = lowest_pointer_to_own_stack(thread, lowest, stop->alternate_top);
    lowest = max_size(lowest - gyre_arch_red_zone(), thread->stack_low);
    lowest = first_readable(lowest, thread->stack_high);
  } else if (!on_own_stack(thread, stop->stack_pointer)) {
    gyre_fatal_in_handler(
        (ucontext_t *)stop->context,
        "thread %d is at %#lx, on a stack that Gyre does not know; see gyre_add_fibre", thread->id,
        (unsigned long)stop->stack_pointer);
  }
  lowest = max_size(lowest, thread->stack_low);
  scan_range((void *)lowest, (void *)thread->stack_high, &self);
  if (stop->context) {
    scan_general_registers(&self, stop->context);
    gyre_arch_visit_vector_registers(stop->context, scan_range, &self);
  }
  for (size_t i = 0; i < MAX_NESTED_HANDLERS; i++) {
    const ucontext_t *outer = thread->interrupted[i];  // A longjmp may have left it behind.
    if (is_live_frame(thread, (uintptr_t)outer, lowest) &&
        is_live_frame(thread, (uintptr_t)&outer->uc_mcontext + 512, lowest)) {
      scan_general_registers(&self, outer);
    }
  }
  if (thread->fibre) {
    scan_listed_frames(&self, thread->fibre);
    self.fake_stack = thread->home.fake_stack;
    scan_range((void *)thread->home.pointer, (void *)thread->home.high, &self);
  }
  gyre_visit_thread_locals(thread, scan_unsafe_range, &self);
  VALGRIND_ENABLE_ERROR_REPORTING;
  return self.bytes;
}

static size_t unfinished_granules(const gyre_thread *thread) {
  const gyre_context *context = thread->context;
  if (context->limit <= context->bump) return 0;
  return min_size(sizeof thread->unfinished, (context->limit - context->bump) / GRANULE);
}

void gyre_hide_unfinished_object(gyre_thread *thread) {
  size_t granules = unfinished_granules(thread);
  if (!granules) return;
  uint8_t *side = side_of((uintptr_t)thread->context->bump);
  memcpy(thread->unfinished, side, granules);
  memset(side, 0, granules);
}

void gyre_restore_unfinished_object(gyre_thread *thread) {
  size_t granules = unfinished_granules(thread);
  if (granules) memcpy(side_of((uintptr_t)thread->context->bump), thread->unfinished, granules);
}
