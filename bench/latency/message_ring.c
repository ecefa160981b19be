// A ring of the latest 1 KB messages. Each step replaces the oldest.

#include <string.h>

#include "bench/harness/manager.h"
#include "bench/latency/gaps.h"

enum { MESSAGE_BYTES = 1024, LAPS = 5 };

typedef FIELD(char) slot;

static uint64_t message_ring(long messages, [[maybe_unused]] int threads) {
  slot *ring = NEW_FIELDS(slot, messages);
  uint64_t sum = 0;
  start_gaps();
  for (int lap = 0; lap < LAPS; lap++) {
    for (long i = 0; i < messages; i++) {
      char *oldest = LOAD_FIELD(ring[i]);
      if (oldest) sum = mix(sum, *oldest);
      FREE(oldest);
      STORE_FIELD(ring[i], memset(NEW_BYTES(MESSAGE_BYTES), 'a' + (lap + i) % 26, MESSAGE_BYTES));
      end_step();
    }
  }
  report_gaps();
  return sum;
}

WORKLOAD(message_ring, .name = "message-ring", .part = "latency", .unit = "messages",
         .sizes = {4000, 100000, 1000000})
