#include "bench/latency/sparse_heap.h"

#include <stdlib.h>

#include "bench/harness/manager.h"

enum { SURVIVE_ONE_IN = 10, SIZE_STEP = 16, SIZES = 7, CHAINS_PER_MIB = 160, DOOMED_PER_MIB = 64 };

// Of 32 to 128 bytes, with what follows it.
typedef struct item {
  FIELD(struct item) next;
  uint64_t chain, serial, bytes;
} item;
LAYOUT(item, next);

typedef FIELD(item) list;

static FIELD(list) chains;
static long chain_count;

static void push(list *onto, item *added) {
  STORE_FIELD(added->next, LOAD_FIELD(*onto));
  STORE_FIELD(*onto, added);
}

static void free_list(item *at) {
  for (item *next; at; at = next) {
    next = LOAD_FIELD(at->next);
    FREE(at);
  }
}

// The doomed are on many short lists, so that a stale pointer to one keeps little alive.
double make_sparse_heap(long mebibytes, bool with_tails) {
  chain_count = mebibytes * CHAINS_PER_MIB;
  long doomed_count = mebibytes * DOOMED_PER_MIB;
  list *survivors = NEW_FIELDS(list, chain_count), *doomed = NEW_FIELDS(list, doomed_count);
  STORE_FIELD(chains, survivors);
  uint64_t random = 1, serial = 0, live = chain_count * sizeof(list);
  for (long allocated = 0; allocated < mebibytes * MEBIBYTE;) {
    size_t extra = with_tails ? random_below(&random, SIZES) * SIZE_STEP : 0;
    item *made = with_tails ? NEW_FLEX(item, extra) : NEW(item);
    made->serial = serial++;
    made->bytes = sizeof(item) + extra;
    if (random_below(&random, SURVIVE_ONE_IN)) {
      push(&doomed[allocated / (MEBIBYTE / DOOMED_PER_MIB)], made);
    } else {
      made->chain = random_below(&random, chain_count);
      push(&survivors[made->chain], made);
      live += made->bytes;
    }
    allocated += made->bytes;
  }
  for (long i = 0; i < doomed_count; i++) {
    if (FREES_BY_HAND) free_list(LOAD_FIELD(doomed[i]));
    STORE_FIELD(doomed[i], nullptr);
  }
  CONSUME(doomed);
  FREE(doomed);
  return live;
}

static uint64_t read_chain(uint64_t chain) {
  uint64_t sum = 0;
  for (item *at = LOAD_FIELD(LOAD_FIELD(chains)[chain]); at; at = LOAD_FIELD(at->next)) {
    if (at->chain != chain) {
      fputs("a live object has been overwritten\n", stderr);
      exit(1);
    }
    sum = mix(sum, at->serial + at->bytes);
  }
  return sum;
}

void read_random_chain(void) {
  static uint64_t random;
  read_chain(random_below(&random, chain_count));
}

uint64_t sparse_heap_checksum(void) {
  uint64_t sum = 0;
  for (long i = 0; i < chain_count; i++) sum = mix(sum, read_chain(i));
  return sum;
}
