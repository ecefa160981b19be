// What grew between two snapshots. Objects move, so they are compared by type and by route.

#include "tools/heap/commands.h"
#include "tools/heap/routes.h"

typedef struct {
  const char *name;
  int64_t count, bytes;
  uint64_t bytes_now;
} change;

static const char *with_sign(int64_t number, const char *(*text)(uint64_t)) {
  return format("%s%s", number > 0 ? "+" : number ? "-" : "", text(llabs(number)));
}

static void print_heading(const char *name) {
  printf("\n%13s %12s %11s  %s\n", "objects", "bytes", "now", name);
}

static void print_change(change each) {
  printf("%13s %12s %11s  %s\n", with_sign(each.count, count_text),
         with_sign(each.bytes, size_text), size_text(each.bytes_now), each.name);
}

static uint32_t *order_by_growth(const change *changes, size_t count) {
  int64_t *bytes = NEW(int64_t, count);
  for (size_t i = 0; i < count; i++) bytes[i] = changes[i].bytes;
  uint32_t *order = heaviest_first(bytes, count);
  free(bytes);
  return order;
}

static void print_types(const typed_heap *before, const typed_heap *after, size_t top) {
  numbering names = {};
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
  uint32_t *order = order_by_growth(changes, count);
  print_heading("type");
  for (size_t i = 0; i < count; i++) {
    change each = changes[order[i]];
    if ((each.count || each.bytes) && changed++ < top) print_change(each);
  }
  if (changed > top) printf("and %s; --top shows more\n", counted(changed - top, "more type"));
  print_change((change){"in all", (int64_t)after->heap->object_count - before->heap->object_count,
                        (int64_t)(after->heap->bytes - before->heap->bytes), after->heap->bytes});
  void *const scratch[] = {order, changes, names.keys.at, names.slots};
  for (size_t i = 0; i < COUNT_OF(scratch); i++) free(scratch[i]);
}

static void print_routes(const typed_heap *before, const typed_heap *after, size_t top) {
  routes all = {};
  uint32_t *old_routes = find_routes(&all, before), *new_routes = find_routes(&all, after);
  change *changes = NEW(change, all.list.count);
  for (uint32_t i = 0; i < after->heap->object_count; i++) {
    change *each = &changes[new_routes[i]];
    each->count++;
    each->bytes_now += after->heap->objects[i].size;
    each->bytes = (int64_t)each->bytes_now;
  }
  for (uint32_t i = 0; i < before->heap->object_count; i++) {
    changes[old_routes[i]].count--;
    changes[old_routes[i]].bytes -= (int64_t)before->heap->objects[i].size;
  }
  uint32_t *order = order_by_growth(changes, all.list.count);
  for (size_t i = 0; i < all.list.count && i < top && i < MAX_ROUTES; i++) {
    change each = changes[order[i]];
    if (each.bytes <= 0) break;
    if (!i) print_heading("by the path");
    each.name = describe_route(&all, order[i]);
    print_change(each);
  }
  void *const scratch[] = {order, changes, old_routes, new_routes};
  for (size_t i = 0; i < COUNT_OF(scratch); i++) free(scratch[i]);
  free_routes(&all);
}

void print_growth(const typed_heap *before, const typed_heap *after, size_t top) {
  printf("from %s\n  to %s\n", describe_process(before->heap), describe_process(after->heap));
  print_types(before, after, top);
  print_routes(before, after, top);
}
