// What the tests share. It is C, and optimised, so that it leaves few stale pointers on the stack.

#ifndef GYRE_TESTS_SUPPORT_SUPPORT_H_
#define GYRE_TESTS_SUPPORT_SUPPORT_H_

#include <gyre/gyre.h>

GYRE_BEGIN_DECLARATIONS

gyre_stats test_stats(void);
gyre_plan_id test_plan(void);
size_t test_resident_bytes(void);
uint64_t test_now(void);

// Whether this is --config=asan.
bool test_is_under_asan(void);

// A small, seeded generator. The state may be anything.
uint64_t test_random(uint64_t *state);

// An address in a form that no scan recognises, and back.
uintptr_t test_disguise(const void *pointer);
void *test_reveal(uintptr_t disguised);

// Overwrites the dead part of the stack and the caller-save registers.
void test_scrub_stack(void);

// Runs `call` on a thread that exits, so that no stale pointer of its can keep anything alive.
void test_run_and_forget(void (*call)(void *), void *argument);

// Scrubs the stack, and calls gyre_collect.
void test_collect(void);

// Allocates this much short-lived garbage of several sizes, full of ones, so that whatever has been
// freed by mistake is overwritten.
void test_churn(size_t bytes);

// Allocates garbage that becomes global. Between live objects, it makes their blocks worth moving.
void test_litter(size_t bytes);

// A thread that calls gyre_collect again and again. The second returns how often it did.
void test_start_collecting(void);
uint64_t test_stop_collecting(void);

// From this call on, warnings are counted and not printed.
void test_capture_warnings(void);
size_t test_warning_count(gyre_warning warning);
const char *test_last_warning(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_SUPPORT_SUPPORT_H_
