// The kernel's memory, time and waiting. All of it is async-signal-safe, and may change errno.

#ifndef GYRE_CORE_BASE_OS_H_
#define GYRE_CORE_BASE_OS_H_

#include "core/base/base.h"

constexpr uint64_t GYRE_NEVER = UINT64_MAX;

size_t gyre_page_size(void);

// Zeroed, private memory; NULL or false if the kernel refuses. Nothing is ever mapped over.
void *gyre_map(size_t bytes);
bool gyre_map_at(uintptr_t address, size_t bytes);

// Gives back the whole pages within a range, which then read as zero. Returns whether it could.
bool gyre_discard(uintptr_t begin, size_t bytes);

// Zeroes a range, by giving back as much of it as it can.
void gyre_discard_and_zero(uintptr_t begin, size_t bytes);

// Makes the kernel find pages for a range whose contents do not matter, or are zero.
void gyre_touch(uintptr_t begin, size_t bytes);

uint64_t gyre_now(void);
void gyre_sleep_until(uint64_t time);

// Sleeps while `*word` is `value`, until woken or until `deadline`. May return early.
void gyre_wait(uint32_t *word, uint32_t value, uint64_t deadline);
void gyre_wake(uint32_t *word);

// The same, but first spins until `spin_until`, since waking an idle core is slow.
void gyre_spin_then_wait(uint32_t *word, uint32_t value, uint64_t spin_until, uint64_t deadline);

#endif  // GYRE_CORE_BASE_OS_H_
