#include "core/life/lookup.h"

#include "core/local/promote.h"
#include "core/threads/plan.h"

uintptr_t gyre_expect_object(gyre_thread *thread, const void *pointer, const char *call) {
  uintptr_t object = object_at(pointer);
  if (!object) {
    gyre_warn(thread, GYRE_WARNING_NOT_AN_OBJECT, "%s was given %p, which is no object", call,
              pointer);
  }
  return object;
}

void gyre_let_escape(gyre_thread *thread, uintptr_t object) {
  if (gyre_active_plan->young == YOUNG_LOCAL && is_local(object)) gyre_publish(thread, object);
}
