// The policies that plans are made of; core/threads/policy.h says what a policy is.

#ifndef GYRE_BARRIERS_POLICIES_H_
#define GYRE_BARRIERS_POLICIES_H_

#include "core/threads/policy.h"

extern const gyre_policy gyre_escape_policy, gyre_snapshot_policy, gyre_relocation_policy,
    gyre_remember_policy;

// Lets the snapshot policy log each object once more.
void gyre_forget_logged_objects(void);

// With the world stopped: visits the slots that have been remembered, and forgets them.
void gyre_visit_remembered(gyre_slot_fn *visit, void *state);

#endif  // GYRE_BARRIERS_POLICIES_H_
