#include "core/snapshot/frames.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <signal.h>

#include "arch/arch.h"

// Below that, a stack's words get no function.
enum { MAX_FRAMES = 100000 };

static NOINLINE void note_return_address([[maybe_unused]] void *stack_pointer, void *address) {
  *(void **)address = __builtin_return_address(0);
}

// The context of gyre_arch_call_with_spilled_registers in its call. Its unwind information gives
// the other registers. With each word set to its index, the port says where these two belong.
static void imagine_spill(ucontext_t *context, uintptr_t stack_pointer) {
  gyre_word *words = (gyre_word *)context;
  for (size_t i = 0; i < sizeof *context / sizeof *words; i++) words[i] = i;
  size_t pc = gyre_arch_pc(context), sp = gyre_arch_stack_pointer(context);
  memset(context, 0, sizeof *context);
  gyre_arch_call_with_spilled_registers(note_return_address, &words[pc]);
  words[sp] = stack_pointer;
}

// A function that saves a register has its own use for it, so the register's value until then, in
// whichever callee's frame that lies, was that function's.
static void note_owners(gyre_frames *frames, unw_cursor_t *caller, size_t frame,
                        uintptr_t saved_at[GYRE_ARCH_MAX_REGISTERS]) {
  for (int number = 0; number < GYRE_ARCH_MAX_REGISTERS; number++) {
    unw_save_loc_t place;
    if (unw_get_save_loc(caller, number, &place) || place.type != UNW_SLT_MEMORY) continue;
    if (saved_at[number] && saved_at[number] != place.u.addr) {
      gyre_entry *owner = gyre_table_add(&frames->owners, saved_at[number]);
      if (owner) owner->value = frame;
    }
    saved_at[number] = place.u.addr;
  }
}

static bool start_at(unw_cursor_t *cursor, const ucontext_t *context, int flags) {
  return unw_init_local2(cursor, (unw_context_t *)context, flags) >= 0;
}

// libunwind does not get through a signal's frame on every port, but Gyre has the context. Without
// unwind information it would guess, and read wherever the guess led.
static bool step(unw_cursor_t *cursor, const gyre_thread *thread, uintptr_t stack_pointer) {
  for (size_t i = 0; thread && i < MAX_NESTED_HANDLERS; i++) {
    if ((uintptr_t)thread->interrupted[i] - stack_pointer <= sizeof(siginfo_t) &&
        unw_is_signal_frame(cursor) > 0) {
      return start_at(cursor, thread->interrupted[i], UNW_INIT_SIGNAL_FRAME);
    }
  }
  unw_proc_info_t function;
  return !unw_get_proc_info(cursor, &function) && function.end_ip > function.start_ip + 1 &&
         unw_step(cursor) > 0;
}

// A thread may be stopped in the program's own use of libunwind, and hold the cache's lock.
void gyre_prepare_to_unwind(void) { unw_set_caching_policy(unw_local_addr_space, UNW_CACHE_NONE); }

gyre_frames gyre_unwind(gyre_snapshot *self, const gyre_thread *thread, const gyre_stop *stop,
                        uintptr_t high) {
  gyre_frames frames = {.first = self->records[SECTION_FRAMES] + 1};
  ucontext_t spill;
  if (!stop->context) imagine_spill(&spill, stop->stack_pointer);
  unw_cursor_t cursor;
  if (!start_at(&cursor, stop->context ? stop->context : &spill,
                stop->context ? UNW_INIT_SIGNAL_FRAME : 0)) {
    return frames;
  }
  uintptr_t saved_at[GYRE_ARCH_MAX_REGISTERS] = {};
  size_t frame = 0;
  unw_word_t pc, sp;
  do {
    unw_get_reg(&cursor, UNW_REG_IP, &pc);
    unw_get_reg(&cursor, UNW_REG_SP, &sp);
    if (!pc) break;
    if (!stop->alternate_top && (sp < stop->stack_pointer || sp > high)) break;
    note_owners(&frames, &cursor, frame, saved_at);
    SNAPSHOT_PUSH(self, &frames.bounds, uintptr_t, sp);
    // A return address may be the first of the next function.
    gyre_place place = gyre_place_of(self, frame ? pc - 1 : pc);
    gyre_record_number(self, place.symbol);
    gyre_record_number(self, place.offset);
    frame = gyre_end_record(self, SECTION_FRAMES) + 1;
  } while (frames.bounds.count < MAX_FRAMES && step(&cursor, thread, sp));
  return frames;
}

size_t gyre_frame_of(const gyre_frames *frames, uintptr_t word) {
  const gyre_entry *owner = gyre_table_find(&frames->owners, word);
  if (owner) return owner->value;
  const uintptr_t *bounds = frames->bounds.items;
  size_t low = 0, high = frames->bounds.count;
  if (high < 2 || word >= bounds[--high]) return 0;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(word < bounds[middle] ? &high : &low) = middle;
  }
  return frames->first + low;
}

void gyre_free_frames(gyre_frames *frames) {
  gyre_vector_free(&frames->bounds);
  gyre_table_free(&frames->owners);
}
