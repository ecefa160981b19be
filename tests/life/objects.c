#include "tests/life/objects.h"

#include <stdlib.h>

// Gyre has no environment variable for this, since only a program can know to drain the queue.
__attribute__((constructor)) static void configure(void) {
  if (getenv("TEST_MANUAL_FINALIZERS")) gyre_configure(&(gyre_options){.manual_finalizers = true});
}

gyre_options settings(void) {
  gyre_options options;
  gyre_get_options(&options);
  return options;
}

bool is_emulated(void) {
  const char *emulator = getenv("GYRE_TEST_EMULATOR");
  return emulator && *emulator;
}

static long checksum_of(long id) { return id ^ 0x600d600d600d600d; }

// The same for all threads, but in a thread's context only once that has allocated.
static _Atomic uintptr_t side_bias;

node *new_node(long id) {
  node *self = GYRE_NEW(node);
  if (!side_bias) side_bias = gyre_get_context()->side_bias;
  self->id = id;
  self->checksum = checksum_of(id);
  return self;
}

static uint8_t side_byte(const void *object) {
  return *(volatile uint8_t *)(side_bias + ((uintptr_t)object >> GYRE_GRANULE_SHIFT));
}

// A freed node may keep its contents for long, but not its side byte.
bool is_intact(const node *self, long id) {
  return self && side_byte(self) & GYRE_SIDE_START && self->id == id &&
         self->checksum == checksum_of(id);
}

static node *new_littered_chain(long length, size_t litter) {
  node *first = nullptr;
  for (long id = 1; id <= length; id++) {
    node *added = new_node(id);
    GYRE_STORE(added->next, first);
    first = added;
    test_litter(litter);
  }
  return first;
}

node *new_chain(long length) { return new_littered_chain(length, 0); }
node *new_sparse_chain(long length) { return new_littered_chain(length, 256); }

bool is_intact_chain(const node *first, long length) {
  for (; length; length--, first = GYRE_LOAD(first->next)) {
    if (!is_intact(first, length)) return false;
  }
  return !first;
}

bool is_young(const void *object) { return side_byte(object) & GYRE_SIDE_LOCAL; }

long count_young(const node *chain) {
  long count = 0;
  for (; chain; chain = GYRE_LOAD(chain->next)) count += is_young(chain);
  return count;
}

// A collection that comes while a chain is being made promotes the part that exists.
node *new_young_chain(long length) {
  for (;;) {
    node *chain = new_chain(length);
    if (test_plan() == GYRE_PLAN_CONSERVATIVE || count_young(chain) == length) return chain;
  }
}

uintptr_t address_digest(const node *chain) {
  uint64_t digest = 0;
  for (; chain; chain = GYRE_LOAD(chain->next)) {
    digest += (uintptr_t)chain;
    digest = test_random(&digest);
  }
  return digest;
}

static void overwrite(void *) { test_churn(64 << 10); }

void collect_and_overwrite(void) {
  test_collect();
  test_run_and_forget(overwrite, nullptr);
}
