// A foreign type, as a C extension would add one: a queue in a ring buffer from malloc, with the
// names of Guile's (ice-9 q). Its code writes as it likes between the two halves of an object
// barrier, and a trace callback tells the collector what it holds.

#include "examples/scheme/eval.h"

enum { FIRST_CAPACITY = 8, MAX_CAPACITY = 1 << 24 };

typedef struct {
  object_kind kind;
  slot *items;
  size_t capacity, head, count;
} queue;

static slot *item_at(const queue *self, size_t index) {
  return &self->items[(self->head + index) & (self->capacity - 1)];
}

static void trace_queue(void *object, visitor *tracer) {
  const queue *self = object;
  for (size_t i = 0; i < self->count; i++) visit(tracer, item_at(self, i));
}

static const foreign_type queue_type = {"queue", trace_queue};

// Moves the items to another buffer. The collector may be tracing the old one until the barrier.
static void replace_buffer(queue *self, slot *items, size_t capacity) {
  slot *old = self->items;
  before_foreign_write(self);
  if (!items) self->count = 0;
  for (size_t i = 0; i < self->count; i++) set_raw(&items[i], get(item_at(self, i)));
  self->items = items;
  self->capacity = capacity;
  self->head = 0;
  after_foreign_write(self);
  free_foreign_buffer(old);
}

static void finalize_queue(void *object, [[maybe_unused]] void *data) {
  replace_buffer(object, nullptr, 0);
}

static queue *as_nonempty_queue(value v) {
  queue *self = as_kind(v, KIND_QUEUE);
  if (!self->count) fail("%s: the queue is empty", running.who);
  return self;
}

PRIMITIVE("make-q", 0, 0) {
  run_finalizers();
  queue *self = new_foreign(&queue_type, sizeof(queue));
  self->kind = KIND_QUEUE;
  add_finalizer(self, finalize_queue, nullptr);
  return tagged(self, TAG_OBJECT);
}

PRIMITIVE("enq!", 2, 2) {
  queue *self = as_kind(args[0], KIND_QUEUE);
  if (self->count == self->capacity) {
    size_t capacity = self->capacity ? 2 * self->capacity : FIRST_CAPACITY;
    slot *items = capacity <= MAX_CAPACITY ? new_foreign_buffer(capacity) : nullptr;
    if (!items) out_of_memory();
    replace_buffer(self, items, capacity);
  }
  before_foreign_write(self);
  set_raw(item_at(self, self->count++), args[1]);
  after_foreign_write(self);
  return args[0];
}

PRIMITIVE("deq!", 1, 1) {
  queue *self = as_nonempty_queue(args[0]);
  value first = get(item_at(self, 0));
  before_foreign_write(self);
  set_raw(item_at(self, 0), NOTHING);
  self->head++;
  self->count--;
  after_foreign_write(self);
  return first;
}

static size_t length_of(value v) { return ((queue *)as_kind(v, KIND_QUEUE))->count; }

PRIMITIVE("q?", 1, 1) { return boolean(is_kind(args[0], KIND_QUEUE)); }
PRIMITIVE("q-front", 1, 1) { return get(item_at(as_nonempty_queue(args[0]), 0)); }
PRIMITIVE("q-length", 1, 1) { return integer((int64_t)length_of(args[0])); }
PRIMITIVE("q-empty?", 1, 1) { return boolean(!length_of(args[0])); }
