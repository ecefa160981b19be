#include "tests/process/workload.h"

namespace {

void *Throw(void *) { throw 1; }

void DescendAndThrow(int depth, bool from_blocking_region) {
  node *held = new_list();
  if (depth) DescendAndThrow(depth - 1, from_blocking_region);
  from_blocking_region ? gyre_call_blocking(Throw, nullptr) : Throw(nullptr);
  check_list(held);
}

}  // namespace

SCENARIO(Threads, ExceptionsAcrossFrames) {
  start_workload();
  node *held = new_list();
  for (int round = 0, caught = 0; round < 4; round++) {
    try {
      DescendAndThrow(4, round % 2);
    } catch (int one) {
      caught += one;
    }
    CHECK(caught == round + 1);
    work_until_fault();
    check_list(held);
  }
}
