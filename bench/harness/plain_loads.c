// A program with no read barrier must not be compacted while it runs. The linker's --wrap puts this
// in the compactor's place, and the driver checks that no object moved.

#include "core/relocate/compact.h"

typeof(gyre_compact_concurrently) __wrap_gyre_compact_concurrently;

void __wrap_gyre_compact_concurrently(gyre_selection, [[maybe_unused]] unsigned threads,
                                      [[maybe_unused]] const bool *interrupted) {}
