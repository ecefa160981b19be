#include "examples/wordindex/files.h"

#include <err.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

typedef GYRE_FIELD(source_file) file_field;

static GYRE_FIELD(file_field) files;
static size_t count, room;

static void add_file(const char *path) {
  if (count == room) {
    room = 2 * room + 64;
    GYRE_STORE(files, GYRE_RESIZE_FIELDS(file_field, GYRE_LOAD(files), count, room));
  }
  size_t size = strlen(path) + 1;
  source_file *file = GYRE_NEW_FLEX(source_file, size);
  memcpy(file->path, path, size);
  GYRE_STORE(GYRE_LOAD(files)[count++], file);
}

size_t find_files(const char *root) {
  FTS *walk = fts_open((char *[]){(char *)root, nullptr},
                       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, nullptr);
  if (!walk) err(EXIT_FAILURE, "cannot read '%s'", root);
  for (FTSENT *entry; (entry = fts_read(walk));) {
    int info = entry->fts_info;
    if (info == FTS_F) add_file(entry->fts_path);
    if (info != FTS_DNR && info != FTS_NS && info != FTS_ERR) continue;
    warnx("cannot read '%s': %s", entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_level == FTS_ROOTLEVEL) exit(EXIT_FAILURE);
  }
  fts_close(walk);
  return count;
}

source_file *file_at(size_t number) { return GYRE_LOAD(GYRE_LOAD(files)[number]); }
