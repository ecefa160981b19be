#include "tests/port/harness.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

std::function<void(ucontext_t *)> *handlers[NSIG];

void Dispatch(int signal, siginfo_t *, void *context) {
  (*handlers[signal])(static_cast<ucontext_t *>(context));
}

}  // namespace

ScopedHandler::ScopedHandler(int signal, std::function<void(ucontext_t *)> handler)
    : signal_(signal), handler_(std::move(handler)), previous_() {
  handlers[signal] = &handler_;
  struct sigaction action = {};
  action.sa_sigaction = Dispatch;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, &previous_);
}

ScopedHandler::~ScopedHandler() { sigaction(signal_, &previous_, nullptr); }

MovedPage::MovedPage()
    : size(sysconf(_SC_PAGESIZE)),
      new_address(static_cast<char *>(
          mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
      old_address(new_address + size),
      handler_(SIGSEGV, [this](ucontext_t *context) { Patch(context); }) {
  if (new_address == MAP_FAILED || mprotect(old_address, size, PROT_NONE) != 0) abort();
}

MovedPage::~MovedPage() { munmap(new_address, 2 * size); }

void MovedPage::Patch(ucontext_t *context) {
  faults = faults + 1;
  if (on_fault) on_fault(context);
  access = gyre_arch_decode(reinterpret_cast<const void *>(gyre_arch_pc(context)));
  uintptr_t *base = gyre_arch_register(context, access.base);
  if (base == nullptr || *base - reinterpret_cast<uintptr_t>(old_address) >= size) {
    fprintf(stderr, "fault %d: register %d does not point to the moved page\n", faults,
            access.base);
    abort();
  }
  *base -= size;
}

std::optional<uintptr_t> RunIfSupported(gyre_test_stub *stub, const void *first,
                                        const void *second) {
  sigjmp_buf unsupported;
  ScopedHandler handler(SIGILL, [&](ucontext_t *) { siglongjmp(unsupported, 1); });
  if (sigsetjmp(unsupported, 1) != 0) return std::nullopt;
  return gyre_test_run(first, second, nullptr, stub);
}
