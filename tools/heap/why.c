// Why objects are alive.

#include <inttypes.h>

#include "tools/heap/commands.h"
#include "tools/heap/routes.h"

enum { MAX_CALLERS = 4, MAX_LINES = 24, MIN_FOLDED = 4, MAX_SUGGESTED = 8 };

static void print_root(const root *first) {
  printf("  %s\n", describe_root(first));
  for (size_t i = 1;
       first->frame && i <= MAX_CALLERS && first->frame + i < first->stack->frames_end; i++) {
    printf("      called from %s\n", describe_frame(first->frame + i));
  }
}

static const edge *edge_into(const typed_heap *typed, uint32_t index) {
  return &typed->heap->edges.at[typed->paths.steps[index].by];
}

static void print_step(const typed_heap *typed, uint32_t index) {
  const object *each = &typed->heap->objects[index];
  uint32_t holder = typed->paths.steps[index].holder;
  printf("    %s%s-> %s at %#" PRIx64 ", %s%s%s\n",
         holder == NONE ? "" : describe_edge(typed, holder, edge_into(typed, index), true),
         holder == NONE ? "" : " ", type_name_of(typed, index), each->address,
         size_text(each->size), each->flags & OBJECT_YOUNG ? ", young" : "",
         each->flags & OBJECT_DEAD ? ", kept for a finalizer" : "");
}

// A step, or several that are each from an object to another of its type.
typedef struct {
  uint32_t last, count;
} line;

static bool stays_in_type(const typed_heap *typed, uint32_t index) {
  uint32_t holder = typed->paths.steps[index].holder;
  return holder != NONE && type_of(typed, holder) == type_of(typed, index);
}

static void print_path(const typed_heap *typed, uint32_t index) {
  const step *steps = typed->paths.steps;
  LIST(line) lines = {};  // From the end.
  uint32_t first = index;
  for (uint32_t at = index; at != NONE; at = steps[first = at].holder) {
    APPEND(lines, (line){at, 1});
    uint32_t count = 0, upper = at;
    for (; stays_in_type(typed, upper); upper = steps[upper].holder) count++;
    if (count < MIN_FOLDED) continue;
    APPEND(lines, (line){steps[at].holder, count - 1});
    APPEND(lines, (line){at = upper, 1});
  }
  print_root(&typed->heap->roots.at[steps[first].by]);
  uint64_t skipped = 0;
  for (size_t i = lines.count; i--;) {
    line each = lines.at[i];
    if (i >= MAX_LINES / 2 && lines.count - i > MAX_LINES / 2) {
      skipped += each.count;
      if (i == MAX_LINES / 2) printf("    ... through %s\n", counted(skipped, "more object"));
    } else if (each.count > 1) {
      printf("    ... through %s more of %s\n", count_text(each.count),
             type_name_of(typed, each.last));
    } else {
      print_step(typed, each.last);
    }
  }
  free(lines.at);
}

static void explain_address(const typed_heap *typed, uint64_t address) {
  const snapshot *heap = typed->heap;
  for (uint32_t i = 0; i < heap->object_count; i++) {
    if (address - heap->objects[i].address >= heap->objects[i].size) continue;
    printf("The %s at %#" PRIx64 " is alive by this path:\n", type_name_of(typed, i),
           heap->objects[i].address);
    print_path(typed, i);
    return;
  }
  fail("no live object is at %#" PRIx64 "; objects move, so take addresses from this snapshot",
       address);
}

// Whether it is the name, or one of its alternatives, or it without the size.
static bool is_called(const char *name, const char *wanted) {
  if (!strcmp(name, wanted)) return true;
  for (const char *at = name;; at += strlen(" or ")) {
    const char *rest = strncmp(at, wanted, strlen(wanted)) ? "?" : at + strlen(wanted);
    if (!*rest || !strncmp(rest, " or ", 4) || !strncmp(rest, " (", 2)) return true;
    if (!(at = strstr(at, " or "))) return false;
  }
}

[[noreturn]] static void suggest_types(const typed_heap *typed, const char *wanted) {
  const char *like = "";
  for (size_t i = 0, shown = 0; i < typed->types.count && shown < MAX_SUGGESTED; i++) {
    const type_total *type = &typed->types.at[i];
    if (!type->count || (!strcasestr(type->name, wanted) && !strcasestr(wanted, type->name)))
      continue;
    like = format("%s%s\"%s\"", like, shown++ ? ", " : "; there is ", type->name);
  }
  fail("no live object has the type \"%s\"%s", wanted,
       *like ? like : "; `gyre-heap summary` lists the types");
}

static bool has_objects_called(const typed_heap *typed, const char *name) {
  for (size_t i = 0; i < typed->types.count; i++) {
    if (typed->types.at[i].count && is_called(typed->types.at[i].name, name)) return true;
  }
  return false;
}

// A shell may take brackets for a pattern, so they can be left out.
static const char *complete_name(const typed_heap *typed, const char *name) {
  if (has_objects_called(typed, name)) return name;
  const char *array = format("%s[]", name);
  if (!has_objects_called(typed, array)) suggest_types(typed, name);
  return array;
}

static void explain_type(const typed_heap *typed, const char *name, size_t top) {
  bool *wanted = NEW(bool, typed->types.count);
  uint64_t count = 0, bytes = 0;
  for (size_t i = 0; i < typed->types.count; i++) {
    if (!(wanted[i] = is_called(typed->types.at[i].name, name))) continue;
    count += typed->types.at[i].count;
    bytes += typed->types.at[i].bytes;
  }
  routes all = {};
  uint32_t *route_of = find_routes(&all, typed);
  size_t route_count = all.list.count, hidden = 0;
  uint32_t *examples = NEW(uint32_t, route_count), *counts = NEW(uint32_t, route_count);
  int64_t *sizes = NEW(int64_t, route_count);
  for (uint32_t i = 0; i < typed->heap->object_count; i++) {
    uint32_t index = typed->paths.order[i];
    if (!wanted[type_of(typed, index)]) continue;
    examples[route_of[index]] = index;  // The farthest, whose path shows the most.
    counts[route_of[index]]++;
    sizes[route_of[index]] += (int64_t)typed->heap->objects[index].size;
  }
  printf("%s: %s, %s\n", name, counted(count, "object"), size_text(bytes));
  uint32_t *order = heaviest_first(sizes, route_count);
  for (size_t i = 0; i < route_count && counts[order[i]]; i++) {
    hidden += i >= top;
    if (hidden) continue;
    printf("\n%s, %s, alive by %s:\n", counted(counts[order[i]], "object"),
           size_text(sizes[order[i]]), counts[order[i]] == 1 ? "this path" : "paths like this");
    print_path(typed, examples[order[i]]);
  }
  if (hidden) printf("\nand %s; --top shows more\n", counted(hidden, "more path"));
  void *const scratch[] = {wanted, route_of, examples, counts, sizes, order};
  for (size_t i = 0; i < COUNT_OF(scratch); i++) free(scratch[i]);
  free_routes(&all);
}

void print_why(const typed_heap *typed, const char *subject, size_t top) {
  char *end;
  uint64_t address = strtoull(subject, &end, 16);
  if (!strncasecmp(subject, "0x", 2) && !*end) {
    explain_address(typed, address);
  } else {
    const char *name = printable_text(strncmp(subject, "struct ", 7) ? subject : subject + 7);
    explain_type(typed, complete_name(typed, name), top);
  }
}
