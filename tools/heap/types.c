#include "tools/heap/types.h"

#include <inttypes.h>

enum {
  MAX_NAMES_SHOWN = 4,
  MAX_EDGES_CHECKED = 32,
  MAX_EXACT_SIZE = 256,
  CUT_TARGET_BYTES = 35,  // A field's declared type is cut to this length.
};

// The T of a GYRE_FIELD(T).
struct target {
  const char *name;  // NULL if it says nothing.
  const char *stem;
  const char *element;  // If it is named like a typedef of a field: what that would refer to.
  bool is_struct, is_cut, has_layout;
};

static bool skip(const char **text, const char *prefix) {
  if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
  *text += strlen(prefix);
  return true;
}

static const char *without_suffix(const char *text, const char *suffix) {
  size_t length = strlen(text), cut = strlen(suffix);
  return length > cut && !strcmp(text + length - cut, suffix)
             ? format("%.*s", (int)(length - cut), text)
             : text;
}

// What a struct's tag and its typedef usually share.
static const char *stem_of(const char *name) {
  const char *colon = strrchr(name, ':');
  name = colon ? colon + 1 : name;
  return intern(without_suffix(without_suffix(name + strspn(name, "_"), "_t"), "_s"));
}

static bool names_layout(const typed_heap *self, const struct target *wanted, size_t index) {
  const char *stem = self->layout_stems.at[index];
  return wanted->name && (wanted->is_cut ? !strncmp(stem, wanted->stem, strlen(wanted->stem))
                                         : stem == wanted->stem);
}

static struct target parse_target(const typed_heap *self, const char *text) {
  struct target found = {.is_cut = strlen(text) == CUT_TARGET_BYTES};
  while (skip(&text, "const ") || skip(&text, "volatile ")) continue;
  found.is_struct = skip(&text, "struct ") || skip(&text, "union ");
  bool is_template = skip(&text, "gyre_field<");
  text = intern(without_suffix(text, " "));
  if (!*text || !strcmp(text, "void")) return found;
  found.name = is_template ? format("%s_field", text) : text;
  found.stem = stem_of(found.name);
  for (size_t i = 0; i < self->layout_stems.count; i++) {
    found.has_layout |= names_layout(self, &found, i);
  }
  const char *element = without_suffix(without_suffix(found.stem, "_field"), "_ref");
  found.element = element == found.stem ? nullptr : element;
  return found;
}

static struct target target_named(typed_heap *self, const char *text) {
  if (!text) return (struct target){};
  uint32_t number = number_of(&self->target_numbers, (key){{(uintptr_t)text}});
  if (number == self->targets.count) APPEND(self->targets, parse_target(self, text));
  return self->targets.at[number];
}

static uint32_t type_named(typed_heap *self, const char *name) {
  uint32_t number = number_of(&self->type_numbers, (key){{(uintptr_t)name}});
  if (number == self->types.count) APPEND(self->types, (type_total){.name = name});
  return number;
}

// Objects with no name are told apart by size, which is often enough to recognise them.
static const char *sized(const char *name, uint64_t size) {
  if (size <= MAX_EXACT_SIZE) return format("%s (%s)", name, size_text(size));
  uint64_t limit = MAX_EXACT_SIZE;
  while (limit < size) limit *= 4;
  return format("%s (up to %s)", name, size_text(limit));
}

static const char *name_by_shape(const shape *form, uint64_t size) {
  switch (form->kind) {
    case SHAPE_DECLARED:
      return sized(form->runs.count ? "unnamed" : "bytes", size);
    case SHAPE_CONSERVATIVE:
      return sized("conservative", size);
    case SHAPE_EPHEMERON:
      return intern("gyre_ephemeron");
    default:
      return *form->name ? form->name : sized("traced", size);
  }
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// In order of name, so that it is the same in every snapshot.
static const char *name_of_reading(const reading *known, const shape *form, uint64_t size) {
  LIST(const char *) names = {};
  for (size_t i = 0; i < known->candidates.count; i++) {
    candidate each = known->candidates.at[i];
    APPEND(names, each.how == FIT_ARRAY ? format("%s[]", each.type->name) : each.type->name);
  }
  if (names.count) qsort(names.at, names.count, sizeof *names.at, compare_names);
  if (known->may_be_fields) APPEND(names, intern("fields[]"));
  if (!names.count) return name_by_shape(form, size);
  const char *name = names.at[0];
  for (size_t i = 1, shown = 1; i < names.count && shown <= MAX_NAMES_SHOWN; i++) {
    if (names.at[i] == names.at[i - 1]) continue;
    name = shown++ < MAX_NAMES_SHOWN ? format("%s or %s", name, names.at[i])
                                     : format("%s or %zu more", name, names.count - i);
  }
  free(names.at);
  return form->runs.count || known->declared ? name : format("%s or bytes", name);
}

// Keeps the layouts that fit most closely: among those that `wanted` names, if it is not NULL.
static void add_candidates(const typed_heap *self, reading *known, const object *each,
                           const struct target *wanted) {
  const shape *form = &self->heap->shapes.at[each->shape];
  // Any bytes would do for the end of some type with no fields.
  fit loosest = wanted || form->runs.count ? FIT_FLEX : FIT_SINGLE;
  for (size_t i = 0; i < self->heap->layouts.count; i++) {
    if (wanted && !names_layout(self, wanted, i)) continue;
    const layout *type = &self->heap->layouts.at[i];
    fit how = fit_of(type, form, each->size);
    if (how > loosest) continue;
    if (how < loosest && (how != FIT_ARRAY || loosest != FIT_WITH_FIELDS))
      known->candidates.count = 0;
    loosest = how == FIT_ARRAY ? FIT_WITH_FIELDS : how;
    APPEND(known->candidates, (candidate){type, how});
  }
}

static reading read_object(typed_heap *self, const object *each, struct target wanted) {
  const shape *form = &self->heap->shapes.at[each->shape];
  bool is_fields = form->kind == SHAPE_DECLARED && is_array_of_fields(form, each->size);
  reading known = {};
  if (wanted.has_layout) add_candidates(self, &known, each, &wanted);
  known.declared = known.candidates.count;
  bool is_plain = form->kind == SHAPE_DECLARED && !form->runs.count;
  if (wanted.name && !wanted.has_layout &&
      (is_plain || form->kind == SHAPE_CONSERVATIVE || (is_fields && !wanted.is_struct))) {
    const char *name = wanted.is_struct ? wanted.name : format("%s[]", wanted.name);
    return (reading){.declared = true, .element = wanted.element, .type = type_named(self, name)};
  }
  if (!known.declared) {
    add_candidates(self, &known, each, nullptr);
    fit how = known.candidates.count ? known.candidates.at[0].how : FIT_NONE;
    // What could be a plain array of fields is not worth calling anything looser.
    if (is_fields && how != FIT_SINGLE) known.candidates.count = 0;
    known.may_be_fields = is_fields && how != FIT_SINGLE;
  }
  known.type = type_named(self, name_of_reading(&known, form, each->size));
  return known;
}

static uint32_t reading_for(typed_heap *self, uint32_t index, const char *target) {
  const object *each = &self->heap->objects[index];
  uint32_t number =
      number_of(&self->reading_numbers, (key){{each->shape, each->size, (uintptr_t)target}});
  if (number == self->readings.count) {
    reading known = read_object(self, each, target_named(self, target));
    APPEND(self->readings, known);
  }
  return number;
}

static const member *member_of(candidate holder, const edge *reference) {
  if (!reference->slot) return nullptr;
  uint64_t word = reference->slot - 1;
  return member_at(holder.type,
                   holder.how == FIT_ARRAY ? word % (holder.type->size / SNAPSHOT_WORD) : word);
}

static bool is_contradicted(typed_heap *self, uint32_t index, candidate guess) {
  size_t checked = 0;
  FOR_EACH_EDGE(each, self->heap, index) {
    if (checked++ == MAX_EDGES_CHECKED) break;
    const member *field = member_of(guess, each);
    if (!field || !target_named(self, field->target).has_layout) continue;
    uint32_t number = reading_for(self, each->target, field->target);
    if (!self->readings.at[number].declared) return true;
  }
  return false;
}

// Drops the candidates whose fields would refer to objects of the wrong shape, unless all would.
static void narrow(typed_heap *self, uint32_t index) {
  uint32_t wide = self->reading_of[index];
  reading known = self->readings.at[wide];
  if (known.candidates.count < 2 || known.candidates.count > 64) return;
  uint64_t kept = 0;
  for (size_t i = 0; i < known.candidates.count; i++) {
    kept |= (uint64_t)!is_contradicted(self, index, known.candidates.at[i]) << i;
  }
  if (!kept || (size_t)__builtin_popcountll(kept) == known.candidates.count) return;
  self->reading_of[index] = number_of(&self->reading_numbers, (key){{UINT64_MAX, wide, kept}});
  if (self->reading_of[index] < self->readings.count) return;
  reading narrower = {.declared = known.declared};
  for (size_t i = 0; i < known.candidates.count; i++) {
    if (kept >> i & 1) APPEND(narrower.candidates, known.candidates.at[i]);
  }
  const object *each = &self->heap->objects[index];
  narrower.type =
      type_named(self, name_of_reading(&narrower, &self->heap->shapes.at[each->shape], each->size));
  APPEND(self->readings, narrower);
}

// The declared type of a field, if all that its holder may be agree on it.
static const char *target_of(const reading *holder, const edge *reference) {
  const char *target = reference->kind == EDGE_EPHEMERON ? nullptr : holder->element;
  for (size_t i = 0; i < holder->candidates.count; i++) {
    const member *field = member_of(holder->candidates.at[i], reference);
    if (!field || (i && field->target != target)) return nullptr;
    target = field->target;
  }
  return target && *target ? target : nullptr;
}

// Each object is looked at in turn, and once more if a declared type reaches it after that.
static void spread_declared_types(typed_heap *self) {
  const snapshot *heap = self->heap;
  enum { UNSEEN, GUESSED, SETTLED };
  uint8_t *states = NEW(uint8_t, heap->object_count);
  LIST(uint32_t) pending = {};
  for (uint32_t turn = 0; turn < heap->object_count || pending.count;) {
    uint32_t index = pending.count ? pending.at[--pending.count] : self->paths.order[turn++];
    if (states[index] == UNSEEN) {
      self->reading_of[index] = reading_for(self, index, nullptr);
      states[index] = GUESSED;
    }
    narrow(self, index);
    FOR_EACH_EDGE(each, heap, index) {
      if (states[each->target] == SETTLED) continue;
      const char *target = target_of(&self->readings.at[self->reading_of[index]], each);
      uint32_t number = target ? reading_for(self, each->target, target) : NONE;
      if (!target || !self->readings.at[number].declared) continue;
      if (states[each->target] == GUESSED) APPEND(pending, each->target);
      states[each->target] = SETTLED;
      self->reading_of[each->target] = number;
    }
  }
  free(pending.at);
  free(states);
}

typed_heap *name_objects(const snapshot *heap) {
  paths found = find_paths(heap);
  if (!found.is_complete) {
    free(found.order);
    free(found.steps);
    return nullptr;
  }
  typed_heap *self = NEW(typed_heap, 1);
  *self = (typed_heap){.heap = heap, .paths = found};
  self->readings.at = NEW(reading, self->readings.capacity = 1);
  self->types.at = NEW(type_total, self->types.capacity = 1);
  self->reading_of = NEW(uint32_t, heap->object_count);
  for (size_t i = 0; i < heap->layouts.count; i++) {
    APPEND(self->layout_stems, stem_of(heap->layouts.at[i].name));
  }
  spread_declared_types(self);
  for (uint32_t i = 0; i < heap->object_count; i++) {
    type_total *total = &self->types.at[type_of(self, i)];
    total->count++;
    total->bytes += heap->objects[i].size;
  }
  return self;
}

uint32_t *types_by_size(const typed_heap *self) {
  int64_t *bytes = NEW(int64_t, self->types.count);
  for (size_t i = 0; i < self->types.count; i++) bytes[i] = (int64_t)self->types.at[i].bytes;
  uint32_t *order = heaviest_first(bytes, self->types.count);
  free(bytes);
  return order;
}

static const char *index_text(uint64_t index, bool shown) {
  return shown ? format("[%" PRIu64 "]", index) : "[]";
}

static const char *describe_member(candidate holder, const edge *reference, bool with_indices) {
  const member *field = member_of(holder, reference);
  uint64_t word = reference->slot - 1, words = holder.type->size / SNAPSHOT_WORD;
  if (!field) return index_text(word - words, with_indices);
  const char *element = holder.how == FIT_ARRAY ? index_text(word / words, with_indices) : "";
  return format(
      "%s.%s%s", element, field->name,
      field->words.count > 1 ? index_text(word % words - field->words.first, with_indices) : "");
}

const char *describe_edge(const typed_heap *self, uint32_t holder, const edge *reference,
                          bool with_indices) {
  if (reference->kind == EDGE_EPHEMERON) return intern("(as an ephemeron's key)");
  if (!reference->slot) return intern("(traced)");
  const reading *known = &self->readings.at[self->reading_of[holder]];
  if (!known->candidates.count) return index_text(reference->slot - 1, with_indices);
  const char *first = describe_member(known->candidates.at[0], reference, with_indices),
             *all = first;
  for (size_t i = 1; i < known->candidates.count && i < MAX_NAMES_SHOWN; i++) {
    const char *other = describe_member(known->candidates.at[i], reference, with_indices);
    if (other != first) all = format("%s or %s", all, other);
  }
  return all;
}

uint64_t edge_signature(const typed_heap *self, uint32_t holder, const edge *reference) {
  const reading *known = &self->readings.at[self->reading_of[holder]];
  const member *field =
      known->candidates.count ? member_of(known->candidates.at[0], reference) : nullptr;
  return field ? (uintptr_t)field->name : reference->kind;
}
