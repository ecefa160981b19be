#include "core/threads/room.h"

#include "core/base/os.h"
#include "core/threads/plan.h"

bool gyre_seek_room(const char *purpose, int tries) {
  leave_gyre();
  if (tries == 1) {
    gyre_collect_for_memory();
  } else {
    gyre_out_of_memory(gyre_page_size(), "the kernel gives no more, for %s", purpose);
  }
  enter_gyre();
  return tries == 1;
}
