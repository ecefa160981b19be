#include "tests/graph/audit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tests/graph/access.h"
#include "tests/graph/clean_stack.h"
#include "tests/graph/world.h"

typedef struct {
  bool *visited;
  bool collected;  // Nothing that is dead may be left.
  uint64_t cleared;
} audit;

// It recurses, since only the stack may hold plain pointers.
static void visit(audit *self, object *holder) {
  if (self->visited[holder->id]) return;
  self->visited[holder->id] = true;
  record *model = check_alive(holder);
  EXPECT(!model->has_hash || model->hash == gyre_identity_hash(holder),
         "%" PRIu64 " has a new identity hash", holder->id);
  for (size_t i = 0; i < model->count; i++) {
    object *target = read_slot(holder, i);
    if (!target) {
      self->cleared += id_in(model->slots[i]) != 0;
    } else if (model_record(target->id)->reachable) {
      visit(self, target);
    } else {
      EXPECT(!self->collected, "slot %zu of %s %" PRIu64 " still refers to the dead %" PRIu64, i,
             model->shape->name, holder->id, target->id);
    }
  }
  gyre_keep_alive(holder);
}

static void walk_the_heap(void *state) {
  audit *self = state;
  object *roots[MAX_ROOTS];
  uint64_t ids[MAX_ROOTS];
  size_t count = world_settle(roots);
  for (size_t i = 0; i < count; i++) ids[i] = roots[i]->id;
  model_find_reachable(ids, count);
  self->visited = calloc(model_last_id() + 1, sizeof *self->visited);
  EXPECT(self->visited, "no memory for an audit");
  for (size_t i = 0; i < count; i++) visit(self, roots[i]);
  for (uint64_t id = 1; id <= model_last_id(); id++) {
    const record *model = model_record(id);
    EXPECT(!model->reachable || (self->visited[id] && !model->dead),
           "the reachable %s %" PRIu64 " is %s", model->shape->name, id,
           model->dead ? "dead" : "lost");
  }
  free(self->visited);
}

static void collect(void *) { gyre_collect(); }

static void run_finalizers(void *count) { *(size_t *)count = gyre_run_finalizers(); }

// An object whose finalizer is due keeps others alive, so the last collection must find none due.
static uint64_t finalize_the_dead(void) {
  for (size_t count = 1; count;) {
    run_on_clean_stack(collect, nullptr);
    run_on_clean_stack(run_finalizers, &count);
  }
  uint64_t finalized = 0;
  for (uint64_t id = 1; id <= model_last_id(); id++) {
    const record *model = model_record(id);
    EXPECT(model->finalizers_run == (model->reachable ? 0 : model->finalizers_added),
           "%u of the %u finalizers of the %s %s %" PRIu64 " have run", model->finalizers_run,
           model->finalizers_added, model->reachable ? "live" : "dead", model->shape->name, id);
    finalized += model->finalizers_run;
  }
  return finalized;
}

void audit_the_living(void) { run_on_clean_stack(walk_the_heap, &(audit){}); }

void audit_the_dead(graph_totals *totals) {
  finalize_the_dead();
  audit result = {.collected = true};
  run_on_clean_stack(walk_the_heap, &result);
  totals->cleared += result.cleared;
  for (uint64_t id = 1; id <= model_last_id(); id++)
    totals->survivors += model_record(id)->reachable;
}

static void destroy_world(void *) { world_destroy(); }

void audit_the_end(graph_totals *totals) {
  run_on_clean_stack(destroy_world, nullptr);
  model_find_reachable(nullptr, 0);
  totals->finalized += finalize_the_dead();
  totals->objects += model_last_id();
}
