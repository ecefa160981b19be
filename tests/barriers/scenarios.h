// Each scenario wants a process of its own, in which Gyre is configured and not yet used. It
// returns if all is well. Otherwise it prints what is wrong and aborts, unless Gyre has done so
// first.

#ifndef GYRE_TESTS_BARRIERS_SCENARIOS_H_
#define GYRE_TESTS_BARRIERS_SCENARIOS_H_

#include <gyre/gyre.h>

GYRE_BEGIN_DECLARATIONS

// Each of these tries every way of writing, in every kind of holder.
void scenario_young_value_survives(void);
void scenario_value_moved_during_marking_survives(void);
void scenario_overwritten_value_dies(void);

void scenario_bulk_operations_match_memmove(void);
void scenario_atomics_see_through_old_addresses(void);
void scenario_copy_from_foreign_memory(void);

void scenario_field_is_logged_once(void);
void scenario_object_is_logged_once(void);
void scenario_counting_policy(void);

// What a write leaves out. LOGGING keeps a half's hold on handshakes, so that its lack is not seen.
typedef enum {
  OMIT_NOTHING,
  OMIT_BEFORE,
  OMIT_AFTER,
  OMIT_LOGGING_BEFORE,
  OMIT_LOGGING_AFTER,
  OMIT_BOTH,
} omission;

// `mechanism` is one GYRE_MECHANISM_ bit. These print the object and the offset to blame.
void scenario_store_young_value(unsigned mechanism, omission omitted);
void scenario_overwrite_during_marking(unsigned mechanism, omission omitted);
void scenario_read_weak_during_marking(bool with_barrier);

void scenario_read_after_moving(bool with_barrier);
void scenario_assembly_mutator(void);

GYRE_END_DECLARATIONS

#endif  // GYRE_TESTS_BARRIERS_SCENARIOS_H_
