// Real faults for the conformance tests, served as Gyre serves them.

#ifndef GYRE_TESTS_PORT_HARNESS_H_
#define GYRE_TESTS_PORT_HARNESS_H_

#include <signal.h>

#include <functional>
#include <optional>

#include "arch/test_support.h"

// While it lives, `handler` gets the signal's context.
class ScopedHandler {
 public:
  ScopedHandler(int signal, std::function<void(ucontext_t *)> handler);
  ScopedHandler(const ScopedHandler &) = delete;
  ~ScopedHandler();

 private:
  int signal_;
  std::function<void(ucontext_t *)> handler_;
  struct sigaction previous_;
};

// A page that has moved. A fault on its old address is decoded, and its base register patched.
class MovedPage {
 public:
  MovedPage();
  ~MovedPage();

  size_t size;
  char *new_address;
  char *old_address;  // Inaccessible, and directly after the new one.

  std::function<void(ucontext_t *)> on_fault;  // Optional; runs before the patch.
  volatile int faults = 0;
  gyre_access access = {GYRE_ACCESS_UNKNOWN, -1, -1};  // Of the last fault.

 private:
  void Patch(ucontext_t *context);
  ScopedHandler handler_;
};

// gyre_test_run, or nothing if this processor lacks one of the stub's instructions.
std::optional<uintptr_t> RunIfSupported(gyre_test_stub *stub, const void *first,
                                        const void *second = nullptr);

#endif  // GYRE_TESTS_PORT_HARNESS_H_
