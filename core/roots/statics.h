// Fields in static data. The barrier enrols each at the first store of a reference to it, so they
// need no declaration, are known exactly, and do not pin.

#ifndef GYRE_CORE_ROOTS_STATICS_H_
#define GYRE_CORE_ROOTS_STATICS_H_

#include "core/heap/object.h"

void gyre_find_program_data(void);

bool gyre_is_static(const gyre_word *field);

// Returns false if the field is not in static data.
bool gyre_enrol_static(gyre_word *field, gyre_slot_kind kind);

// SLOT_DATA, unless the field is enrolled. A library's may be unmapped at any time unless the
// modules are locked, so it counts only `with_libraries`. A handler may call it.
gyre_slot_kind gyre_static_kind(const gyre_word *field, bool with_libraries);

void gyre_visit_statics(gyre_slot_fn *visit, void *state);

#endif  // GYRE_CORE_ROOTS_STATICS_H_
