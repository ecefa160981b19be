// What a call of the program's does when one of Gyre's own tables cannot grow.

#ifndef GYRE_CORE_THREADS_ROOM_H_
#define GYRE_CORE_THREADS_ROOM_H_

#include <errno.h>

#include "core/base/base.h"

// Evaluates `attempt`, which either succeeds or changes nothing, and is whether it succeeded. After
// one failure it collects and tries again; after two it reports that memory is out. The thread is
// inside Gyre, holds no lock, and leaves Gyre for both of those.
#define WITH_ROOM_FOR(purpose, attempt)                                                  \
  __extension__({                                                                        \
    int saved_errno = errno;                                                             \
    bool succeeded;                                                                      \
    for (int tries = 1; !(succeeded = (attempt)) && gyre_seek_room(purpose, tries++);) { \
    }                                                                                    \
    errno = succeeded ? saved_errno : ENOMEM;                                            \
    succeeded;                                                                           \
  })

// Returns whether to try again.
bool gyre_seek_room(const char *purpose, int tries);

#endif  // GYRE_CORE_THREADS_ROOM_H_
