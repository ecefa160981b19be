// A bounded queue from one thread to another: every object escapes, and then dies young.

#include <semaphore.h>
#include <string.h>

#include "bench/harness/manager.h"

// The threads synchronise once a batch, so that the manager's work shows, and not the kernel's.
enum { BATCH = 1024, BATCHES = 16, SLOTS = BATCH * BATCHES, MIN_BODY = 16, MAX_BODY = 256 };

typedef struct {
  FIELD(char) body;
  uint64_t sequence, length;
} message;
LAYOUT(message, body);

typedef FIELD(message) slot;

static FIELD(slot) queue;
static sem_t filled, emptied;

static void wait_for(sem_t *semaphore) {
  while (sem_wait(semaphore)) {  // A collector's signal may interrupt it.
  }
}

static uint64_t produce(slot *to, uint64_t sequence) {
  message *sent = NEW(message);
  sent->sequence = sequence;
  sent->length = MIN_BODY + skewed_below(&sequence, MAX_BODY);
  STORE_FIELD(sent->body, memset(NEW_BYTES(sent->length), 'a' + sequence % 26, sent->length));
  STORE_FIELD(*to, sent);
  return 0;
}

static uint64_t consume(slot *from) {
  message *received = LOAD_FIELD(*from);
  STORE_FIELD(*from, nullptr);
  char *body = LOAD_FIELD(received->body);
  uint64_t sum = mix(received->sequence, body[received->length - 1]);
  FREE(body);
  FREE(received);
  return sum;
}

static uint64_t produce_or_consume(share part) {
  bool producer = part.index == 0;
  slot *slots = LOAD_FIELD(queue);
  uint64_t sum = 0;
  for (long first = 0; first < part.size; first += BATCH) {
    wait_for(producer ? &emptied : &filled);
    for (long i = first; i < first + BATCH; i++) {
      sum += producer ? produce(&slots[i % SLOTS], i) : consume(&slots[i % SLOTS]);
    }
    sem_post(producer ? &filled : &emptied);
  }
  return sum;
}

static uint64_t message_queue(long messages, [[maybe_unused]] int threads) {
  STORE_FIELD(queue, NEW_FIELDS(slot, SLOTS));
  sem_init(&filled, 0, 0);
  sem_init(&emptied, 0, BATCHES);
  return run_on_threads(produce_or_consume, messages, 2);
}

WORKLOAD(message_queue, .name = "queue", .part = "throughput", .threads = "2", .unit = "messages",
         .sizes = {100000, 1000000, 8000000})
