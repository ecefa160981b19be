// A library with thread-local storage too large for glibc to place among the program's.

#define EXPORTED __attribute__((visibility("default")))

static thread_local void *slots[4096];

EXPORTED void **plugin_slot(void);
EXPORTED void **plugin_slot(void) { return &slots[4095]; }

EXPORTED void *plugin_field, *plugin_fields[64];
