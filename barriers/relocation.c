// While the compactor has candidates, it is told of each new reference to one.

#include "barriers/policies.h"
#include "core/relocate/notes.h"

const gyre_policy gyre_relocation_policy = {
    .when = WHILE_NOTING, .incoming = gyre_note_store, .published = gyre_note_store};
