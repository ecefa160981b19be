// Arrays of references and of numbers that grow by doubling, and large buffers that are written
// once. The results of the last few rounds stay alive.

#include <string.h>

#include "bench/harness/manager.h"

enum { KEPT = 16, FIRST_CAPACITY = 4, ROUNDS = 256, BUFFER_BYTES_PER_ITEM = 32 };

typedef FIELD(uint64_t) item;

typedef struct {
  FIELD(item) items;
  FIELD(uint32_t) numbers;
  FIELD(char) buffer;
  long length;
} batch;
LAYOUT(batch, items, numbers, buffer);

typedef FIELD(batch) kept_batch;

static batch *new_batch(long length) {
  long capacity = FIRST_CAPACITY;
  item *items = NEW_FIELDS(item, capacity);
  uint32_t *numbers = NEW_BYTES(capacity * sizeof *numbers);
  for (long i = 0; i < length; i++) {
    if (i == capacity) {
      capacity *= 2;
      items = GROW_FIELDS(item, items, i, capacity);
      numbers = GROW_BYTES(numbers, i * sizeof *numbers, capacity * sizeof *numbers);
    }
    uint64_t *boxed = NEW_BYTES(sizeof *boxed);
    *boxed = numbers[i] = i ^ length;
    STORE_FIELD(items[i], boxed);
  }
  size_t bytes = length * BUFFER_BYTES_PER_ITEM;
  batch *made = NEW(batch);
  made->length = length;
  STORE_FIELD(made->items, items);
  STORE_FIELD(made->numbers, numbers);
  STORE_FIELD(made->buffer, memset(NEW_BYTES(bytes), 'a' + length % 26, bytes));
  return made;
}

static uint64_t sum_and_free(batch *done) {
  item *items = LOAD_FIELD(done->items);
  uint32_t *numbers = LOAD_FIELD(done->numbers);
  char *buffer = LOAD_FIELD(done->buffer);
  uint64_t sum = 0;
  for (long i = 0; i < done->length; i++) {
    uint64_t *boxed = LOAD_FIELD(items[i]);
    sum += *boxed + numbers[i] + buffer[i * BUFFER_BYTES_PER_ITEM];
    FREE(boxed);
  }
  FREE(items);
  FREE(numbers);
  FREE(buffer);
  FREE(done);
  return sum;
}

static uint64_t arrays(long longest, [[maybe_unused]] int threads) {
  kept_batch *kept = NEW_FIELDS(kept_batch, KEPT);
  uint64_t random = 1, sum = 0;
  for (long round = 0; round < ROUNDS; round++) {
    if (round >= KEPT) sum = mix(sum, sum_and_free(LOAD_FIELD(kept[round % KEPT])));
    STORE_FIELD(kept[round % KEPT], new_batch(1 + skewed_below(&random, longest)));
  }
  return sum;
}

WORKLOAD(arrays, .name = "arrays", .part = "throughput", .unit = "items in the longest array",
         .sizes = {8000, 100000, 800000})
