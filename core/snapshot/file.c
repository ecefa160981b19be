// Writing the file, under another name until it is whole.

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/os.h"
#include "core/snapshot/snapshot.h"

enum { SECTION_HEADER_BYTES = SNAPSHOT_TAG_BYTES + 2 * sizeof(uint64_t) };

typedef struct {
  int file, error;
  uint32_t checksum;
} output;

static void emit(output *to, const void *bytes, size_t count) {
  to->checksum = snapshot_checksum(to->checksum, bytes, count);
  for (size_t done = 0; done < count && !to->error;) {
    ssize_t written = write(to->file, (const char *)bytes + done, count - done);
    if (written > 0) {
      done += written;
    } else if (!written || errno != EINTR) {
      to->error = written ? errno : EIO;
    }
  }
}

static void emit_fixed(output *to, uint64_t number, size_t count) {
  uint8_t bytes[sizeof number];
  for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)(number >> 8 * i);
  emit(to, bytes, count);
}

static size_t length_of(const gyre_snapshot *self) {
  size_t length = SNAPSHOT_HEADER_BYTES + SNAPSHOT_CHECKSUM_BYTES;
  for (size_t i = 0; i < SECTION_COUNT; i++)
    length += SECTION_HEADER_BYTES + self->sections[i].count;
  return length;
}

static int write_and_close(const gyre_snapshot *self, int file, bool syncs) {
  output to = {.file = file};
  emit(&to, SNAPSHOT_MAGIC, SNAPSHOT_MAGIC_BYTES);
  emit_fixed(&to, SNAPSHOT_VERSION, sizeof(uint32_t));
  emit_fixed(&to, length_of(self), sizeof(uint64_t));
  for (snapshot_section section = 0; section < SECTION_COUNT; section++) {
    emit(&to, snapshot_tag(section), SNAPSHOT_TAG_BYTES);
    emit_fixed(&to, self->sections[section].count, sizeof(uint64_t));
    emit_fixed(&to, self->records[section], sizeof(uint64_t));
    emit(&to, self->sections[section].items, self->sections[section].count);
  }
  emit_fixed(&to, to.checksum, SNAPSHOT_CHECKSUM_BYTES);
  if (!to.error && syncs && fdatasync(file) && errno != EINVAL) to.error = errno;
  if (close(file) && !to.error && errno != EINTR) to.error = errno;
  return to.error;
}

static int replace(const gyre_snapshot *self, const char *path, mode_t mode) {
  // Past that limit, a write would raise SIGXFSZ.
  struct rlimit limit;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && length_of(self) > limit.rlim_cur) return EFBIG;
  const char *slash = strrchr(path, '/');
  char temporary[PATH_MAX];
  if (snprintf(temporary, sizeof temporary, "%.*s.gyre-%d-%lx", slash ? (int)(slash + 1 - path) : 0,
               path, gettid(), gyre_now()) >= (int)sizeof temporary) {
    return ENAMETOOLONG;
  }
  int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) return errno;
  int error = write_and_close(self, file, true);
  if (!error && rename(temporary, path)) error = errno;
  if (error) unlink(temporary);
  return error;
}

int gyre_save_snapshot(const gyre_snapshot *self, const char *path) {
  struct stat status;
  if (stat(path, &status)) return errno == ENOENT ? replace(self, path, 0666) : errno;
  if (S_ISREG(status.st_mode)) {
    char target[PATH_MAX];  // A link stays a link.
    return realpath(path, target) ? replace(self, target, status.st_mode & 0666) : errno;
  }
  int file = open(path, O_WRONLY | O_CLOEXEC);  // A pipe or a device.
  return file < 0 ? errno : write_and_close(self, file, false);
}
