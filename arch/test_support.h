// What a port gives to tests, so that they need not know the ISA. It lives in test_support/.

#ifndef GYRE_ARCH_TEST_SUPPORT_H_
#define GYRE_ARCH_TEST_SUPPORT_H_

#include "arch/arch.h"

#ifdef __cplusplus
extern "C" {
#endif

// While single-stepping is on, the thread gets SIGTRAP after each instruction outside handlers.
bool gyre_test_can_single_step(void);
void gyre_test_single_step(bool on);

// Returns the word at `ref` + 8, read by an ordinary load that lies between the two symbols.
long gyre_test_load_without_use(void *ref);
extern const char gyre_test_load_without_use_begin[], gyre_test_load_without_use_end[];

// A stub is code that may overwrite callee-save registers, so only gyre_test_run may call it. One
// that needs an extension which this processor lacks raises SIGILL.
typedef void gyre_test_stub(void);
uintptr_t gyre_test_run(const void *first, const void *second, const void *third,
                        gyre_test_stub *stub);

// The stubs below load registers from the words at `values`, and return how many they took.
enum { GYRE_TEST_MAX_VALUES = 1024 };

// (values, fn, arg): fills the callee-save registers, then calls
// gyre_arch_call_with_spilled_registers(fn, arg).
gyre_test_stub gyre_test_fill_callee_saves;

// (values, address): these fill all that they can, then read `address` with an ordinary load.
gyre_test_stub gyre_test_fill_general_registers;
gyre_test_stub gyre_test_fill_red_zone;

typedef struct {
  const char *name;
  gyre_test_stub *fill;
} gyre_test_vector_set;

// Ends with a null name. Every processor has the first set.
extern const gyre_test_vector_set gyre_test_vector_sets[];

// One form of load, store or atomic, with one base register. The stub takes an address aligned to
// 64, touches memory within 1024 bytes of it, and returns a number made from what it loaded.
typedef struct {
  const char *text;
  gyre_test_stub *stub;
  long base;
} gyre_test_sample;

// Every form with every usable base. Ends with a null text.
extern const gyre_test_sample gyre_test_samples[];

// These take an instruction as objdump prints it: the mnemonic, then the operands.

// What gyre_arch_decode should say of it.
gyre_access gyre_test_access_in_text(const char *text);

// Whether it is a branch, a call or a return.
bool gyre_test_transfers_control(const char *text);

#ifdef __cplusplus
}
#endif

#endif  // GYRE_ARCH_TEST_SUPPORT_H_
