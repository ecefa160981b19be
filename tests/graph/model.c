#include "tests/graph/model.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 1 << 20, LOCKS = 251 };

static record *records;
static _Atomic uint64_t last_id;
static pthread_mutex_t locks[LOCKS];

void model_fail(const char *condition, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "graph: `%s` is false: ", condition);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

void model_reset(void) {
  if (!records) {
    records = calloc(CAPACITY, sizeof *records);
    EXPECT(records, "no memory for the model");
    for (size_t i = 0; i < LOCKS; i++) pthread_mutex_init(&locks[i], nullptr);
  }
  for (uint64_t id = 1; id <= last_id; id++) free(records[id].slots);
  memset(records, 0, (last_id + 1) * sizeof *records);
  last_id = 0;
}

uint64_t model_add(const shape *shape, size_t count, size_t payload) {
  uint64_t id = ++last_id;
  EXPECT(id < CAPACITY, "the model is full");
  record *added = &records[id];
  added->shape = shape;
  added->count = count;
  added->payload = payload;
  added->slots = calloc(count + 1, sizeof *added->slots);
  EXPECT(added->slots, "no memory for the model");
  return id;
}

uint64_t model_last_id(void) { return last_id; }

record *model_record(uint64_t id) {
  EXPECT(id && id <= last_id, "an object has the id %#" PRIx64 ", which none was given", id);
  return &records[id];
}

void model_lock(uint64_t a, uint64_t b) {
  a %= LOCKS, b %= LOCKS;
  pthread_mutex_lock(&locks[a < b ? a : b]);
  if (a != b) pthread_mutex_lock(&locks[a < b ? b : a]);
}

void model_unlock(uint64_t a, uint64_t b) {
  pthread_mutex_unlock(&locks[a % LOCKS]);
  if (a % LOCKS != b % LOCKS) pthread_mutex_unlock(&locks[b % LOCKS]);
}

static bool keeps_alive(const record *holder, size_t index) {
  slot_kind kind = kind_of(holder, index);
  if (kind == SLOT_VALUE) return records[id_in(holder->slots[index - 1])].reachable;
  return kind != SLOT_WEAK && kind != SLOT_KEY;
}

// Passes over all the records until nothing changes: slow, and plainly right for ephemerons too.
void model_find_reachable(const uint64_t *roots, size_t count) {
  for (uint64_t id = 1; id <= last_id; id++) records[id].reachable = false;
  for (size_t i = 0; i < count; i++) model_record(roots[i])->reachable = true;
  for (bool changed = true; changed;) {
    changed = false;
    for (const record *holder = records + 1; holder <= records + last_id; holder++) {
      for (size_t i = 0; holder->reachable && i < holder->count; i++) {
        uint64_t id = id_in(holder->slots[i]);
        if (id && !records[id].reachable && keeps_alive(holder, i)) {
          records[id].reachable = changed = true;
        }
      }
    }
  }
}
