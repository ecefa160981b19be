// What fills the heap.

#include <inttypes.h>
#include <time.h>

#include "tools/heap/commands.h"
#include "tools/heap/dominators.h"
#include "tools/heap/routes.h"

enum { MAX_HOLDERS = 10 };

const char *describe_process(const snapshot *heap) {
  char when[64] = "";
  struct tm parts;
  if (gmtime_r(&(time_t){(time_t)heap->time}, &parts)) strftime(when, sizeof when, "%F %T", &parts);
  return format("%s, process %" PRIu64 ", %s plan, %s UTC", basename(heap->program), heap->process,
                heap->plan, when);
}

// An object counts only if none of its type dominates it, so that no byte counts twice for a type.
static int64_t *retained_by_type(const typed_heap *typed, dominator_tree tree) {
  uint32_t count = typed->heap->object_count + 1;
  uint32_t *child = NEW(uint32_t, count), *sibling = NEW(uint32_t, count);
  for (uint32_t node = count; --node;) {
    sibling[node] = child[tree.dominator[node]];
    child[tree.dominator[node]] = node;
  }
  int64_t *retained = NEW(int64_t, typed->types.count);
  uint32_t *open = NEW(uint32_t, typed->types.count);
  for (uint32_t node = 0; node || child[0];) {
    uint32_t next = child[node];
    if (next) {
      child[node] = sibling[next];
      uint32_t type = type_of(typed, tree.object[next]);
      if (!open[type]++) retained[type] += (int64_t)tree.retained[next];
    } else {
      open[type_of(typed, tree.object[node])]--;
    }
    node = next ? next : tree.dominator[node];
  }
  free(open);
  free(sibling);
  free(child);
  return retained;
}

static void print_types(const typed_heap *typed, dominator_tree tree, size_t top) {
  int64_t *retained = retained_by_type(typed, tree);
  uint32_t *order = types_by_size(typed);
  printf("\n%13s %11s %6s %11s  %s\n", "objects", "bytes", "share", "retained", "type");
  size_t hidden = 0;
  for (size_t i = 0; i < typed->types.count && typed->types.at[order[i]].count; i++) {
    const type_total *type = &typed->types.at[order[i]];
    hidden += i >= top;
    if (hidden) continue;
    printf("%13s %11s %5.1f%% %11s  %s\n", count_text(type->count), size_text(type->bytes),
           100.0 * (double)type->bytes / (double)typed->heap->bytes, size_text(retained[order[i]]),
           type->name);
  }
  if (hidden) printf("and %s; --top shows more\n", counted(hidden, "more type"));
  free(order);
  free(retained);
}

static void print_routes(const typed_heap *typed, size_t top) {
  routes all = {};
  uint32_t *route_of = find_routes(&all, typed);
  int64_t *counts = NEW(int64_t, all.list.count), *bytes = NEW(int64_t, all.list.count);
  for (uint32_t i = 0; i < typed->heap->object_count; i++) {
    counts[route_of[i]]++;
    bytes[route_of[i]] += (int64_t)typed->heap->objects[i].size;
  }
  uint32_t *order = heaviest_first(bytes, all.list.count);
  printf("\n%13s %11s  %s\n", "objects", "bytes", "by the path");
  for (size_t i = 0; i < all.list.count && i < top && i < MAX_ROUTES && counts[order[i]]; i++) {
    printf("%13s %11s  %s\n", count_text(counts[order[i]]), size_text(bytes[order[i]]),
           describe_route(&all, order[i]));
  }
  void *const scratch[] = {order, bytes, counts, route_of};
  for (size_t i = 0; i < COUNT_OF(scratch); i++) free(scratch[i]);
  free_routes(&all);
}

// The objects that no other dominates divide the heap among them.
static void print_holders(const typed_heap *typed, dominator_tree tree, size_t top) {
  LIST(uint32_t) objects = {};
  LIST(int64_t) retained = {};
  for (uint32_t node = 1; node <= typed->heap->object_count; node++) {
    if (tree.dominator[node]) continue;
    APPEND(objects, tree.object[node]);
    APPEND(retained, (int64_t)tree.retained[node]);
  }
  uint32_t *order = heaviest_first(retained.at, retained.count);
  printf("\n%13s  %s\n", "retained", "by the object");
  for (size_t i = 0; i < objects.count && i < top && i < MAX_HOLDERS; i++) {
    uint32_t index = objects.at[order[i]];
    step last = typed->paths.steps[index];
    printf("%13s  %s at %#" PRIx64 ", from %s\n", size_text(retained.at[order[i]]),
           type_name_of(typed, index), typed->heap->objects[index].address,
           last.holder == NONE ? describe_root(&typed->heap->roots.at[last.by]) : "several roots");
  }
  free(order);
  free(objects.at);
  free(retained.at);
}

void print_summary(const typed_heap *typed, size_t top) {
  const snapshot *heap = typed->heap;
  size_t held = 0;
  for (size_t i = 0; i < heap->blocks.count; i++) {
    held += heap->blocks.at[i] != USE_RETURNED && heap->blocks.at[i] != USE_EVACUATED;
  }
  printf("%s\n%s live in %s, from %s; the heap holds %s\n", describe_process(heap),
         size_text(heap->bytes), counted(heap->object_count, "object"),
         counted(heap->roots.count, "root"), size_text(held * heap->block_size));
  if (!heap->object_count) return;
  dominator_tree tree = find_dominators(heap);
  print_types(typed, tree, top);
  print_routes(typed, top);
  print_holders(typed, tree, top);
  free(tree.object);
  free(tree.dominator);
  free(tree.retained);
}
