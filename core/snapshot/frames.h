// Unwinding a stopped stack, to say whose each of its words is.

#ifndef GYRE_CORE_SNAPSHOT_FRAMES_H_
#define GYRE_CORE_SNAPSHOT_FRAMES_H_

#include "core/snapshot/snapshot.h"

typedef struct {
  size_t first;        // The name of the innermost frame.
  gyre_vector bounds;  // Each frame's stack pointer, and then the outermost one's end.
  gyre_table owners;   // From where a register is saved to the frame whose value that is.
} gyre_frames;

// Before the world stops.
void gyre_prepare_to_unwind(void);

// Adds the frames to the snapshot, as far as there is unwind information and they are below `high`.
// `thread` is NULL for a suspended fibre.
gyre_frames gyre_unwind(gyre_snapshot *self, const gyre_thread *thread, const gyre_stop *stop,
                        uintptr_t high);

// The name of the frame that a word belongs to, or 0.
size_t gyre_frame_of(const gyre_frames *frames, uintptr_t word);

void gyre_free_frames(gyre_frames *frames);

#endif  // GYRE_CORE_SNAPSHOT_FRAMES_H_
