// A plain link to libgyre.a keeps what nothing refers to, and clashes with nothing.

#include <assert.h>
#include <dlfcn.h>
#include <gyre/gyre.h>

#include <initializer_list>

// The library has functions of these names too.
extern "C" int gyre_attach() { return 1; }
extern "C" int gyre_fatal() { return 2; }

static void *module_of(void *address) {
  Dl_info info;
  return dladdr(address, &info) ? info.dli_fbase : nullptr;
}

int main() {
  assert(gyre_get_context()->thread && "a constructor attaches the first thread");

  // Other libraries get the wrappers, though this program calls none of them.
  for (const char *name : {"sigaction", "pthread_create", "nanosleep", "poll", "sem_wait"}) {
    assert(module_of(dlsym(RTLD_DEFAULT, name)) == module_of((void *)module_of));
  }

  gyre_set_out_of_memory_handler([](size_t bytes, const char *) { throw bytes; });
  try {
    gyre_alloc_bytes(SIZE_MAX / 2);
  } catch (size_t) {
    return 0;
  }
  return 1;
}
