// Writes that fail, and the one at exit.

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/snapshot/subject.h"

static GYRE_FIELD(void) kept;
static bool disk_is_full;

// A disk that takes the bytes and then finds that it has no room, as a network's may.
int fdatasync(int file) {
  if (!disk_is_full) return (int)syscall(SYS_fdatasync, file);
  errno = ENOSPC;
  return -1;
}

static bool fails_with(const char *path, int error) {
  errno = 0;
  return gyre_write_snapshot(path) == -1 && errno == error;
}

void scene_of_failures(long) {
  GYRE_STORE(kept, new_named("first"));
  CHECK(!close(creat("good.heap", 0600)) && !symlink("good.heap", "link.heap"));
  CHECK(gyre_write_snapshot("link.heap") == 0);
  struct stat status;
  CHECK(!lstat("good.heap", &status) && status.st_size && (status.st_mode & 0777) == 0600);
  GYRE_STORE(kept, new_named("second"));

  CHECK(fails_with("no/such/folder.heap", ENOENT));
  CHECK(fails_with("good.heap/x", ENOTDIR));
  CHECK(fails_with(".", EISDIR));
  CHECK(fails_with("", ENOENT));
  CHECK(fails_with(nullptr, EINVAL));
  gyre_before_object_write(GYRE_LOAD(kept));
  CHECK(test_plan() == GYRE_PLAN_CONSERVATIVE || fails_with("good.heap", EDEADLK));
  gyre_after_object_write(GYRE_LOAD(kept));
  disk_is_full = true;
  CHECK(fails_with("good.heap", ENOSPC));
  CHECK(fails_with("new.heap", ENOSPC));
  disk_is_full = false;
  CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}));
  CHECK(fails_with("good.heap", EFBIG));
}

// With `forks`, a child with an object of its own exits last.
void scene_of_exit(long forks) {
  if (!getenv("GYRE_SNAPSHOT")) gyre_configure(&(gyre_options){.snapshot = "option.heap"});
  GYRE_STORE(kept, new_named("at_exit"));
  CHECK(!chdir(".."));
  int parent_lives[2];
  CHECK(!pipe(parent_lives));
  if (!forks || fork()) return;
  GYRE_STORE(kept, new_named("in_child"));
  close(parent_lives[1]);
  for (char byte; read(parent_lives[0], &byte, 1);) continue;
}
