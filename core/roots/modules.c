#include "core/roots/modules.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include "core/base/loader.h"
#include "core/base/os.h"
#include "core/base/workers.h"

static int call_once(struct dl_phdr_info *, size_t, void *argument) {
  gyre_job *job = argument;
  job->run(job->argument);
  return 1;
}

void gyre_with_modules_locked(void (*call)(void *), void *argument) {
  if (gyre_works_for_loaders_holder()) {
    call(argument);
    return;
  }
  bool borrowed = gyre_lock_loader();
  dl_iterate_phdr(call_once, &(gyre_job){call, argument});
  gyre_unlock_loader(borrowed);
}

static int starts_at(struct dl_phdr_info *module, size_t, void *begin) {
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &module->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD) continue;
    return align_down(module->dlpi_addr + segment->p_vaddr, gyre_page_size()) == (uintptr_t)begin;
  }
  return 0;
}

bool gyre_module_is_listed_at(uintptr_t begin) { return dl_iterate_phdr(starts_at, (void *)begin); }

typedef struct {
  gyre_range_fn *visit;
  void *state;
} data_visit;

static int visit_module(struct dl_phdr_info *module, size_t, void *argument) {
  data_visit *self = argument;
  uintptr_t constant_until = 0;  // The loader relocates this part, and then protects it.
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_GNU_RELRO) constant_until = segment->p_vaddr + segment->p_memsz;
  }
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &module->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
    uintptr_t begin = segment->p_vaddr, end = begin + segment->p_memsz;
    if (constant_until > begin && constant_until <= end) begin = constant_until;
    self->visit(self->state, module->dlpi_addr + begin, module->dlpi_addr + end);
  }
  return 0;
}

void gyre_visit_static_data(gyre_range_fn *visit, void *state) {
  dl_iterate_phdr(visit_module, &(data_visit){visit, state});
}

void gyre_visit_program_data(gyre_range_fn *visit, void *state) {
  struct dl_phdr_info program = {.dlpi_phdr = (const Elf64_Phdr *)getauxval(AT_PHDR),
                                 .dlpi_phnum = (Elf64_Half)getauxval(AT_PHNUM)};
  struct dl_find_object object;
  if (_dl_find_object((void *)getauxval(AT_ENTRY), &object)) return;
  program.dlpi_addr = object.dlfo_link_map->l_addr;
  visit_module(&program, sizeof program, &(data_visit){visit, state});
}
