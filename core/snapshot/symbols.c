// Names for addresses. They come from the files of the program and its libraries, since the loader
// knows only the exported ones.

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/snapshot/snapshot.h"

// A symbol, or a gap between two. Thread-locals are placed as the snapshot's own thread has them.
typedef struct {
  uintptr_t begin, end;
  bool is_thread_local;
} extent;

typedef struct {
  gyre_snapshot *snapshot;
  uintptr_t address;
  bool is_thread_local;
} search;

typedef struct {
  const char *bytes;
  size_t size;
} image;

static const void *part_of(image file, size_t offset, size_t size) {
  return offset <= file.size && size <= file.size - offset ? file.bytes + offset : nullptr;
}

static image map_file(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return (image){};
  struct stat status;
  void *bytes = fstat(file, &status)
                    ? MAP_FAILED
                    : mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return bytes == MAP_FAILED ? (image){} : (image){bytes, status.st_size};
}

// The file may have been replaced since it was loaded.
static const Elf64_Ehdr *header_of(image file, const struct dl_phdr_info *module) {
  const Elf64_Ehdr *header = part_of(file, 0, sizeof *header);
  size_t size = module->dlpi_phnum * sizeof(Elf64_Phdr);
  const void *segments = header ? part_of(file, header->e_phoff, size) : nullptr;
  return segments && !memcmp(segments, module->dlpi_phdr, size) ? header : nullptr;
}

// Shrinks `found`, which holds `address`, to a symbol or a gap. Returns the symbol's name.
static const char *search_table(image file, const Elf64_Shdr *table, const Elf64_Shdr *strings,
                                uintptr_t base, uintptr_t address, extent *found) {
  const Elf64_Sym *symbols = part_of(file, table->sh_offset, table->sh_size);
  const char *names = part_of(file, strings->sh_offset, strings->sh_size);
  if (!symbols || !names || !strings->sh_size || names[strings->sh_size - 1]) return nullptr;
  for (const Elf64_Sym *at = symbols; at < symbols + table->sh_size / sizeof *at; at++) {
    if (!at->st_size || at->st_shndx == SHN_UNDEF || at->st_name >= strings->sh_size ||
        (ELF64_ST_TYPE(at->st_info) == STT_TLS) != found->is_thread_local) {
      continue;
    }
    uintptr_t begin = base + at->st_value, end = begin + at->st_size;
    if (end <= address) {
      found->begin = max_size(found->begin, end);
    } else if (begin > address) {
      found->end = min_size(found->end, begin);
    } else {
      *found = (extent){begin, end, found->is_thread_local};
      return names + at->st_name;
    }
  }
  return nullptr;
}

static const char *search_file(image file, const struct dl_phdr_info *module, uintptr_t base,
                               uintptr_t address, extent *found) {
  const Elf64_Ehdr *header = header_of(file, module);
  const Elf64_Shdr *sections =
      header ? part_of(file, header->e_shoff, header->e_shnum * sizeof *sections) : nullptr;
  for (size_t i = 0; sections && i < header->e_shnum; i++) {
    const Elf64_Shdr *table = &sections[i];
    if (table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) continue;
    if (table->sh_link >= header->e_shnum) continue;
    const char *name = search_table(file, table, &sections[table->sh_link], base, address, found);
    if (name) return name;
  }
  return nullptr;
}

// QEMU with 64 KiB pages loses track of the loader's first allocations, so that system calls and
// libc's vector code fault on them, and only plain loads work.
static void copy_name(char to[PATH_MAX], const volatile char *name) {
  size_t length = 0;
  for (; length < PATH_MAX - 1 && name[length]; length++) to[length] = name[length];
  to[length] = 0;
}

static int search_module(struct dl_phdr_info *module, size_t size, void *argument) {
  (void)size;
  const search *wanted = argument;
  gyre_snapshot *self = wanted->snapshot;
  uintptr_t base = wanted->is_thread_local ? (uintptr_t)module->dlpi_tls_data : module->dlpi_addr;
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &module->dlpi_phdr[i];
    uintptr_t begin = base + (wanted->is_thread_local ? 0 : segment->p_vaddr);
    if (segment->p_type != (wanted->is_thread_local ? PT_TLS : PT_LOAD)) continue;
    if (wanted->address - begin >= segment->p_memsz) continue;
    extent found = {begin, begin + segment->p_memsz, wanted->is_thread_local};
    char path[PATH_MAX];
    copy_name(path, module->dlpi_name);
    image file = map_file(*path ? path : "/proc/self/exe");
    const char *name = search_file(file, module, base, wanted->address, &found);
    gyre_record_text(self, name ? name : "");
    gyre_record_text(self, *path ? path : program_invocation_name);
    gyre_record_number(self, found.begin - base);
    gyre_record_number(self, found.end - found.begin);
    gyre_end_record(self, SECTION_SYMBOLS);
    SNAPSHOT_PUSH(self, &self->symbols, extent, found);
    if (file.bytes) munmap((void *)file.bytes, file.size);
    return !self->out_of_memory;
  }
  return 0;
}

// Neighbours tend to be asked for in turn, so this starts from the last answer.
static gyre_place find(search wanted) {
  gyre_snapshot *self = wanted.snapshot;
  do {
    for (size_t i = 0; i < self->symbols.count; i++) {
      size_t index = (self->last_symbol + i) % self->symbols.count;
      extent known = VECTOR_AT(&self->symbols, extent, index);
      if (known.is_thread_local == wanted.is_thread_local && wanted.address >= known.begin &&
          wanted.address < known.end) {
        return (gyre_place){(self->last_symbol = index) + 1, wanted.address - known.begin};
      }
    }
  } while (dl_iterate_phdr(search_module, &wanted));
  return (gyre_place){};
}

gyre_place gyre_place_of(gyre_snapshot *self, uintptr_t address) {
  return find((search){self, address, false});
}

gyre_place gyre_place_of_thread_local(gyre_snapshot *self, pthread_t handle, uintptr_t address) {
  return find((search){self, address - handle + pthread_self(), true});
}
