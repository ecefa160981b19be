#include "tools/heap/fit.h"

static uint64_t rounded(uint64_t bytes) {
  return (bytes + SNAPSHOT_GRANULE - 1) / SNAPSHOT_GRANULE * SNAPSHOT_GRANULE;
}

// Arrays have a byte to spare.
static uint64_t padded(uint64_t bytes) { return rounded(bytes + 1); }

static uint64_t end_of(run words) { return words.first + words.count; }

// The fields of a shape that are still to be accounted for.
typedef struct {
  const run *next, *end;
  run rest;
} fields;

static bool any_left(fields *left) {
  if (!left->rest.count && left->next < left->end) left->rest = *left->next++;
  return left->rest.count;
}

// Returns whether the next fields are just those of a `type` at `word`.
static bool take_element(fields *left, const layout *type, uint64_t word) {
  for (size_t i = 0; i < type->members.count; i++) {
    run wanted = type->members.at[i].words;
    if (!any_left(left) || left->rest.first != word + wanted.first ||
        left->rest.kind != wanted.kind || left->rest.count < wanted.count) {
      return false;
    }
    left->rest.first += wanted.count;
    left->rest.count -= wanted.count;
  }
  return true;
}

static bool ends_object(const fields *left, uint64_t size) {
  return left->next == left->end && padded(end_of(left->rest) * SNAPSHOT_WORD) == size;
}

static bool is_all_fields(const layout *type, unsigned kind) {
  uint64_t words = 0;
  for (size_t i = 0; i < type->members.count; i++) {
    if (type->members.at[i].words.kind == kind) words += type->members.at[i].words.count;
  }
  return words == type->size / SNAPSHOT_WORD;
}

// The first element has been taken.
static bool is_array(fields left, const layout *type, uint64_t size) {
  uint64_t words = type->size / SNAPSHOT_WORD, word = words;
  if (is_all_fields(type, left.rest.kind)) {
    return left.rest.first == words && left.rest.count % words == 0 && ends_object(&left, size);
  }
  for (; any_left(&left); word += words) {
    if (!take_element(&left, type, word)) return false;
  }
  return padded(word * SNAPSHOT_WORD) == size;
}

fit fit_of(const layout *type, const shape *form, uint64_t size) {
  if (form->kind != SHAPE_DECLARED || type->size > size) return FIT_NONE;
  fields left = {.next = form->runs.at};
  left.end = form->runs.count ? left.next + form->runs.count : left.next;
  if (!take_element(&left, type, 0)) return FIT_NONE;
  if (!any_left(&left)) return size == rounded(type->size) ? FIT_SINGLE : FIT_FLEX;
  if (type->members.count && is_array(left, type, size)) return FIT_ARRAY;
  return left.rest.first * SNAPSHOT_WORD == type->size && ends_object(&left, size) ? FIT_WITH_FIELDS
                                                                                   : FIT_NONE;
}

bool is_array_of_fields(const shape *form, uint64_t size) {
  return form->runs.count == 1 && !form->runs.at[0].first &&
         ends_object(&(fields){.rest = form->runs.at[0]}, size);
}

const member *member_at(const layout *type, uint64_t word) {
  for (size_t i = 0; i < type->members.count; i++) {
    const member *each = &type->members.at[i];
    if (word - each->words.first < each->words.count) return each;
  }
  return nullptr;
}
