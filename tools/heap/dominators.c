// Lengauer and Tarjan's algorithm, with path compression, and with no recursion. All arrays are
// indexed by number in depth-first order.

#include "tools/heap/dominators.h"

typedef struct {
  uint32_t ancestor, best, semi;
} forest_node;

typedef struct {
  const snapshot *heap;
  uint32_t count;  // With the roots' node.
  uint32_t *number_of, *object, *parent;
  uint32_t *first_source, *sources;  // Of the edges into each, but for its parent's and the roots'.
  forest_node *forest;
  LIST(uint32_t) path;
} search;

static uint32_t enter(search *self, uint32_t index, uint32_t parent) {
  self->object[self->count] = index;
  self->parent[self->count] = parent;
  return self->number_of[index] = self->count++;
}

static void number_depth_first(search *self) {
  const snapshot *heap = self->heap;
  uint32_t *edges_done = NEW(uint32_t, heap->object_count + 1);
  for (size_t i = 0; i < heap->roots.count; i++) {
    if (self->number_of[heap->roots.at[i].object]) continue;
    for (uint32_t at = enter(self, heap->roots.at[i].object, 0); at;) {
      const object *holder = &heap->objects[self->object[at]];
      uint32_t next = holder->first_edge + edges_done[at]++;
      if (next == holder[1].first_edge) {
        at = self->parent[at];
      } else if (keeps_alive(&heap->edges.at[next]) &&
                 !self->number_of[heap->edges.at[next].target]) {
        at = enter(self, heap->edges.at[next].target, at);
      }
    }
  }
  free(edges_done);
}

// Counts them, or with `sources` puts each before those that are there.
static void visit_sources(search *self) {
  for (uint32_t index = 0; index < self->heap->object_count; index++) {
    FOR_EACH_EDGE(each, self->heap, index) {
      uint32_t source = self->number_of[index], target = self->number_of[each->target];
      if (!keeps_alive(each) || source == self->parent[target]) continue;
      if (self->sources) {
        self->sources[--self->first_source[target]] = source;
      } else {
        self->first_source[target]++;
      }
    }
  }
}

static void list_sources(search *self) {
  self->first_source = NEW(uint32_t, self->count + 1);
  visit_sources(self);
  for (uint32_t i = 0; i < self->count; i++) self->first_source[i + 1] += self->first_source[i];
  self->sources = NEW(uint32_t, self->first_source[self->count]);
  visit_sources(self);
}

// The node of least semidominator on the way up from `node`, among those after `linked_after`.
static uint32_t evaluate(search *self, uint32_t node, uint32_t linked_after) {
  forest_node *forest = self->forest;
  if (node <= linked_after) return node;
  for (uint32_t at = node; forest[at].ancestor > linked_after; at = forest[at].ancestor) {
    APPEND(self->path, at);
  }
  while (self->path.count) {
    forest_node *lower = &forest[self->path.at[--self->path.count]];
    const forest_node *upper = &forest[lower->ancestor];
    if (forest[upper->best].semi < forest[lower->best].semi) lower->best = upper->best;
    lower->ancestor = upper->ancestor;
  }
  return forest[node].best;
}

// Until a node has its dominator, that array links it to the next with the same semidominator.
static uint32_t *find_nearest(search *self) {
  forest_node *forest = self->forest = NEW(forest_node, self->count);
  uint32_t *dominator = NEW(uint32_t, self->count), *waiting = NEW(uint32_t, self->count);
  for (uint32_t i = 0; i < self->count; i++) forest[i] = (forest_node){self->parent[i], i, i};
  bool *is_rooted = NEW(bool, self->count);
  for (size_t i = 0; i < self->heap->roots.count; i++) {
    is_rooted[self->number_of[self->heap->roots.at[i].object]] = true;
  }
  for (uint32_t node = self->count; node--;) {
    for (uint32_t each = waiting[node], next; each; each = next) {
      next = dominator[each];
      uint32_t best = evaluate(self, each, node);
      dominator[each] = forest[best].semi < node ? best : node;
    }
    if (!node) break;
    uint32_t semi = is_rooted[node] ? 0 : self->parent[node];
    for (uint32_t i = self->first_source[node]; i < self->first_source[node + 1]; i++) {
      uint32_t other = forest[evaluate(self, self->sources[i], node)].semi;
      if (other < semi) semi = other;
    }
    forest[node].semi = semi;
    dominator[node] = waiting[semi];
    waiting[semi] = node;
  }
  for (uint32_t node = 1; node < self->count; node++) {
    if (dominator[node] != forest[node].semi) dominator[node] = dominator[dominator[node]];
  }
  free(is_rooted);
  free(waiting);
  return dominator;
}

dominator_tree find_dominators(const snapshot *heap) {
  size_t count = heap->object_count + 1;
  search self = {heap, 1, NEW(uint32_t, count), NEW(uint32_t, count),
                 .parent = NEW(uint32_t, count)};
  number_depth_first(&self);
  list_sources(&self);
  dominator_tree tree = {self.object, .dominator = find_nearest(&self)};
  void *const scratch[] = {self.number_of, self.parent, self.first_source,
                           self.sources,   self.forest, self.path.at};
  for (size_t i = 0; i < COUNT_OF(scratch); i++) free(scratch[i]);
  tree.retained = NEW(uint64_t, count);
  for (uint32_t node = self.count; --node;) {
    tree.retained[node] += heap->objects[tree.object[node]].size;
    tree.retained[tree.dominator[node]] += tree.retained[node];
  }
  return tree;
}
