// Heap snapshots, which the tool gyre-heap reads; see docs/snapshots.md.

#ifndef GYRE_SNAPSHOT_H_
#define GYRE_SNAPSHOT_H_

#include <gyre/context.h>

GYRE_BEGIN_DECLARATIONS

// Writes every reachable object's size, shape and references, and the roots, to the file `path`.
// All threads stop while the heap is read. Returns 0; or -1 with errno set, having left any file
// that was at `path` as it was.
GYRE_API int gyre_write_snapshot(const char *path);

GYRE_END_DECLARATIONS

#endif  // GYRE_SNAPSHOT_H_
