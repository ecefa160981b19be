#include <errno.h>

#include "tests/compat/client/client.h"

static void **volatile holder;

CASE(sizes_and_bases) {
  for (size_t size = 0; size < 200000; size += size / 3 + 1) {
    char *object = GC_MALLOC(size);
    CHECK(GC_size(object) > size && GC_is_heap_ptr(object));
    CHECK(GC_base(object + size / 2) == object && GC_base(object + size) == object);
    for (size_t i = 0; i < size; i++) CHECK(!object[i]);
    memset(object, 0xff, size);
    GC_FREE(object);
  }
  CHECK(!GC_base((void *)&holder) && !GC_is_heap_ptr((void *)&holder));
  CHECK(!strcmp(GC_strdup("text"), "text") && !strcmp(GC_strndup("text", 2), "te"));
  void *aligned;
  CHECK(GC_posix_memalign(&aligned, 256, 100) == 0 && (uintptr_t)aligned % 256 == 0);
  CHECK(GC_posix_memalign(&aligned, 24, 100) == EINVAL);
}

static void fill(void **object) {
  holder = object;
  for (int i = 0; i < MANY; i++) holder[i] = (char *)new_watched() + i % 40;
}

CASE(only_scanned_kinds_keep_objects) {
  fill(GC_MALLOC(MANY * sizeof(void *)));
  CHECK(dead_count() == 0);
  fill(GC_MALLOC_ATOMIC(MANY * sizeof(void *)));
  CHECK(dead_count() > MOST);
}

CASE(uncollectable_objects_live_until_freed) {
  static GC_hidden_pointer hidden[MANY];
  for (int i = 0; i < MANY; i++) {
    void **object = GC_REALLOC(GC_MALLOC_UNCOLLECTABLE(8), 100);
    object[1] = new_watched();
    hidden[i] = GC_HIDE_POINTER(object);
  }
  CHECK(dead_count() == 0);
  for (int i = 0; i < MANY; i++) GC_FREE(GC_REVEAL_POINTER(hidden[i]));
  CHECK(dead_count() > MOST);
}

CASE(resizing_keeps_contents_and_kind) {
  for (int i = 0; i < MANY; i++) {
    holder = GC_REALLOC(holder, (i + 1) * sizeof(void *));
    CHECK(!holder[i]);
    holder[i] = new_watched();
  }
  CHECK(dead_count() == 0);
  holder = GC_REALLOC(GC_REALLOC(holder, MOST * sizeof(void *)), MANY * sizeof(void *));
  CHECK(holder[MOST - 1] && !holder[MOST]);
  CHECK(GC_get_kind_and_size(GC_REALLOC(GC_MALLOC_ATOMIC(8), 99999), nullptr) == GC_I_PTRFREE);
  CHECK(!GC_REALLOC(holder, 0));
}

CASE(free_lists) {
  static void *lists[GC_TINY_FREELISTS];
  for (size_t i = 0; i < 20000; i++) {
    size_t words = 2 + i % 30;
    void *object;
    GC_MALLOC_WORDS(object, words, lists);
    CHECK(GC_base(object) == object && GC_size(object) >= words * sizeof(void *));
    for (size_t word = 0; word < words; word++) CHECK(!((void **)object)[word]);
    memset(object, 0xff, words * sizeof(void *));
    if (i % 3) continue;
    *(void **)object = holder;
    holder = object;
  }
  void *batch = GC_malloc_many(24);
  collect();
  int kept = 0, batched = 0;
  for (void *at = holder; at; at = GC_NEXT(at)) kept++;
  for (void *at = batch; at; at = GC_NEXT(at), batched++) CHECK(GC_base(at) == at);
  CHECK(kept == 6667 && batched > 0);
}

// Word 1 of each pair is a pointer, and word 0 is not.
static void check_pairs(void **(*new_pair)(int index)) {
  for (int word = 0; word < 2; word++) {
    forget_watched();
    for (int i = 0; i < MANY; i++) new_pair(i)[word] = new_watched();
    CHECK(word ? dead_count() == 0 : dead_count() > MOST);
  }
}

static void *volatile pairs[MANY];
static GC_descr descriptor;
static int kind;

static void **typed(int i) { return pairs[i] = GC_malloc_explicitly_typed(16, descriptor); }
static void **of_kind(int i) { return pairs[i] = GC_generic_malloc(16, kind); }

static void **in_array(int i) {
  if (!i) holder = GC_calloc_explicitly_typed(MANY, 16, descriptor);
  return holder + 2 * (size_t)i;
}

static void **self_describing(int i) {
  void **object = pairs[i] = GC_generic_malloc(24, kind);
  object[2] = (void *)descriptor;
  return object;
}

static struct GC_ms_entry *mark_second(GC_word *object, struct GC_ms_entry *top,
                                       struct GC_ms_entry *limit, GC_word word) {
  return GC_MARK_AND_PUSH((void *)object[word], top, limit, (void **)&object[word]);
}

CASE(typed_objects) {
  descriptor = GC_make_descriptor((GC_word[]){2}, 2);
  check_pairs(typed);
  check_pairs(in_array);
}

CASE(custom_kinds) {
  descriptor = GC_make_descriptor((GC_word[]){2}, 2);
  const GC_word descriptors[] = {GC_MAKE_PROC(GC_new_proc(mark_second), 1),
                                 (GC_word)1 << 62 | GC_DS_BITMAP, descriptor};
  for (int i = 0; i < 3; i++) {
    kind = (int)GC_new_kind(GC_new_free_list(), descriptors[i], 0, 1);
    check_pairs(of_kind);
    CHECK(GC_get_kind_and_size(pairs[0], nullptr) == kind);
  }
  kind = (int)GC_new_kind(GC_new_free_list(), 16 | GC_DS_PER_OBJECT, 0, 1);
  check_pairs(self_describing);
}

static size_t refused;
static void *note_refusal(size_t bytes) {
  refused = bytes;
  return nullptr;
}

CASE(heap_limit) {
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_set_oom_fn(note_refusal);
  GC_set_max_heap_size(8 << 20);
  int count = 0;
  for (void **object; (object = GC_MALLOC(100000)); holder = object) {
    *object = holder;
    CHECK(++count < 100);
  }
  CHECK(count > 40 && refused >= 100000);
  GC_set_max_heap_size(0);
  CHECK(GC_MALLOC(20 << 20));
}

static int starts, ends;
static void count_start(void) { starts++; }
static void count_end(GC_EventType event) { ends += event == GC_EVENT_END; }

CASE(disabling_and_statistics) {
  GC_set_start_callback(count_start);
  GC_set_on_collection_event(count_end);
  GC_word cycles = GC_get_gc_no();
  size_t total = GC_get_total_bytes();
  GC_disable();
  for (int i = 0; i < 200; i++) holder = GC_MALLOC(100000);
  GC_gcollect();
  CHECK(GC_is_disabled() && GC_get_gc_no() == cycles && !starts);
  CHECK(GC_get_total_bytes() - total >= 20000000 && GC_get_bytes_since_gc() >= 20000000);
  CHECK(GC_get_heap_size() - GC_get_free_bytes() >= 20000000);
  GC_enable();
  GC_gcollect();
  CHECK(GC_get_gc_no() == cycles + 1 && starts == 1 && ends == 1);
  CHECK(GC_get_heap_size() - GC_get_free_bytes() < 5000000);
}
