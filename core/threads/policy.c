#include "core/threads/policy.h"

gyre_policy_set gyre_policy_sets[CONDITION_SETS];

static void append(gyre_policy_fn **list, gyre_policy_fn *function) {
  while (*list) list++;
  *list = function;
}

void gyre_add_policy(const gyre_policy *policy) {
  for (unsigned conditions = 0; conditions < CONDITION_SETS; conditions++) {
    if (policy->when & ~conditions) continue;
    gyre_policy_set *set = &gyre_policy_sets[conditions];
    size_t count = 0;
    while (set->all[count]) count++;
    if (count == MAX_POLICIES) gyre_fatal("more than %d barrier policies", MAX_POLICIES);
    set->all[count] = policy;
    if (!count) set->only_local_words = true;
    if (policy->incoming && !(policy->incoming_unless & conditions)) {
      set->incoming_local =
          set->incoming[0] || !policy->only_local_words ? nullptr : policy->incoming_local;
      append(set->incoming, policy->incoming);
      set->only_local_words &= policy->only_local_words;
    }
    append(set->outgoing, policy->outgoing);
    append(set->published, policy->published);
    set->ignores_old_stores = set->only_local_words && !set->outgoing[0];
  }
  if (gyre_this_context.thread) gyre_show_conditions(gyre_this_context.thread);
}
