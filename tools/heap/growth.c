// What grew between two snapshots. Objects move, so they are compared by type.

#include "tools/heap/commands.h"

typedef struct {
  const char *name;
  int64_t count, bytes;
  uint64_t bytes_now;
} change;

static const char *with_sign(int64_t number, const char *(*text)(uint64_t)) {
  return format("%s%s", number > 0 ? "+" : number ? "-" : "", text(llabs(number)));
}

static void print_change(change each) {
  printf("%13s %12s %11s  %s\n", with_sign(each.count, count_text),
         with_sign(each.bytes, size_text), size_text(each.bytes_now), each.name);
}

void print_growth(const typed_heap *before, const typed_heap *after, size_t top) {
  numbering names = {0};
  change *changes = NEW(change, before->types.count + after->types.count);
  for (int sign = -1; sign <= 1; sign += 2) {
    const typed_heap *side = sign < 0 ? before : after;
    for (size_t i = 0; i < side->types.count; i++) {
      const type_total *type = &side->types.at[i];
      change *each = &changes[number_of(&names, (key){{(uintptr_t)type->name}})];
      *each = (change){type->name, each->count + sign * (int64_t)type->count,
                       each->bytes + sign * (int64_t)type->bytes, sign < 0 ? 0 : type->bytes};
    }
  }
  size_t count = names.keys.count, changed = 0;
  int64_t *bytes = NEW(int64_t, count);
  for (size_t i = 0; i < count; i++) bytes[i] = changes[i].bytes;
  uint32_t *order = heaviest_first(bytes, count);
  printf("from %s\n  to %s\n\n", describe_process(before->heap), describe_process(after->heap));
  printf("%13s %12s %11s  %s\n", "objects", "bytes", "now", "type");
  for (size_t i = 0; i < count; i++) {
    change each = changes[order[i]];
    if ((each.count || each.bytes) && changed++ < top) print_change(each);
  }
  if (changed > top) printf("and %s; --top shows more\n", counted(changed - top, "more type"));
  print_change((change){"in all", (int64_t)after->heap->object_count - before->heap->object_count,
                        (int64_t)(after->heap->bytes - before->heap->bytes), after->heap->bytes});
  void *const scratch[] = {order, bytes, changes, names.keys.at, names.slots};
  for (size_t i = 0; i < COUNT_OF(scratch); i++) free(scratch[i]);
}
