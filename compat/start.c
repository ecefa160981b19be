// Starting. It is done when the library is loaded, since many programs never call GC_init.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compat/compat.h"

enum { VERSION = 8 << 16 | 2 << 8 | 2 };

// A number of bytes, or of K, M or G. 0 if the variable is not set, or is not that.
static size_t size_from(const char *variable) {
  const char *text = secure_getenv(variable);
  if (!text) return 0;
  static const char units[] = "KMG";
  char *rest;
  size_t size = strtoul(text, &rest, 10);
  const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : nullptr;
  unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
  if (isdigit((unsigned char)*text) && !rest[unit != nullptr] && size <= SIZE_MAX >> shift) {
    return size << shift;
  }
  compat_warn("GC Warning: %s is not a size, and is ignored\n", (uintptr_t)variable);
  return 0;
}

// The allocation then returns NULL, and goes on to the program's own handler.
static void tolerate(size_t bytes, const char *message) { (void)bytes, (void)message; }

__attribute__((constructor)) static void start(void) {
  gyre_configure(&(gyre_options){.plan = GYRE_PLAN_CONSERVATIVE,
                                 .log = secure_getenv("GC_PRINT_STATS") != nullptr});
  gyre_set_out_of_memory_handler(tolerate);
  compat_join_cycles();
  compat_adopt_first_thread();
  if (secure_getenv("GC_DONT_GC")) GC_dont_gc = 1;
  size_t most = size_from("GC_MAXIMUM_HEAP_SIZE"), least = size_from("GC_INITIAL_HEAP_SIZE");
  if (most) gyre_set_max_heap(most);
  if (least) GC_expand_hp(least);
}

GYRE_API void GC_init(void) { GC_register_my_thread(nullptr); }
GYRE_API int GC_is_init_called(void) { return 1; }
GYRE_API unsigned GC_get_version(void) { return VERSION; }
