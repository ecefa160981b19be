// Fuzzes one port's instruction decoder, on any host. LLVM's disassembler says whether the input
// starts with an instruction, and where that ends. The decoder gets it just before a guard page.

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arch/arch.h"
#include "tests/fuzz/fuzzer.h"

// clang brings LLVM's library but not its headers.
typedef void *create_fn(const char *triple, const char *cpu, const char *features, void *, int,
                        void *, void *);
typedef size_t disassemble_fn(void *disassembler, const uint8_t *bytes, uint64_t size, uint64_t pc,
                              char *text, size_t text_size);

static disassemble_fn *disassemble;
static void *disassembler;
static uint8_t *guard_page;
static int registers;
static const char *prefixes;
static size_t inputs, accesses;

static const char *setting(const char *name) {
  const char *value = getenv(name);
  REQUIRE(value);
  return value;
}

static void *function(void *library, const char *name) {
  void *address = dlsym(library, name);
  REQUIRE(address);
  return address;
}

static void load_disassembler(void) {
  void *llvm = dlopen(setting("LLVM_LIBRARY"), RTLD_LAZY);
  REQUIRE(llvm);
  static const char *const parts[] = {"TargetInfo", "TargetMC", "Disassembler"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    char name[64];
    snprintf(name, sizeof name, "LLVMInitialize%s%s", setting("PORT_LLVM_TARGET"), parts[i]);
    ((void (*)(void))function(llvm, name))();
  }
  create_fn *create = (create_fn *)function(llvm, "LLVMCreateDisasmCPUFeatures");
  disassembler = create(setting("PORT_TRIPLE"), "", setting("PORT_LLVM_FEATURES"), nullptr, 0,
                        nullptr, nullptr);
  REQUIRE(disassembler);
  disassemble = (disassemble_fn *)function(llvm, "LLVMDisasmInstruction");
}

static void check_that_the_run_did_something(void) {
  fprintf(stderr, "%zu of %zu inputs were accesses\n", accesses, inputs);
  REQUIRE(inputs < 1000 || accesses);
}

int LLVMFuzzerInitialize([[maybe_unused]] int *argc, [[maybe_unused]] char ***argv) {
  load_disassembler();
  registers = (int)strtol(setting("PORT_REGISTERS"), nullptr, 10);
  prefixes = setting("PORT_LLVM_PREFIXES");
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  uint8_t *pages =
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED && !mprotect(pages + page, page, PROT_NONE));
  guard_page = pages + page;
  return atexit(check_that_the_run_did_something);
}

static bool is_prefix(const char *word) {
  size_t length = strlen(word);
  for (const char *at = prefixes; (at = strstr(at, word)); at++) {
    if ((at == prefixes || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  }
  return false;
}

// The length of the instruction that the bytes start with, or 0.
static size_t instruction_length(const uint8_t *data, size_t size) {
  for (size_t length = 0;;) {
    char text[256], *rest = text, *word;
    size_t part = disassemble(disassembler, data + length, size - length, 0, text, sizeof text);
    if (!part) return 0;
    length += part;
    while ((word = strtok_r(rest, " \t\n", &rest))) {
      if (!is_prefix(word)) return length;
    }
  }
}

static bool is_register(int number) { return number >= 0 && number < registers; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  inputs++;
  size_t length = instruction_length(data, size);
  if (!length) return 0;
  gyre_access access = gyre_arch_decode(memcpy(guard_page - length, data, length));
  REQUIRE(access.base == -1 || is_register(access.base));
  REQUIRE(access.index == -1 || is_register(access.index));
  if (access.kind == GYRE_ACCESS_UNKNOWN) {
    REQUIRE(access.base == -1 && access.index == -1);
  } else if (access.kind == GYRE_ACCESS_USE) {
    REQUIRE(access.base != -1 && access.index == -1);
  } else {
    REQUIRE(access.kind == GYRE_ACCESS_ORDINARY && (access.base != -1 || access.index != -1));
    accesses++;
  }
  return 0;
}
