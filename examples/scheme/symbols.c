// Symbols. The table that interns them is weak, so one that nothing else refers to dies.

#include "examples/scheme/text.h"

enum { MIN_CAPACITY = 1024 };

// Open addressing. A place whose symbol has died keeps its hash, so that searches go on past it.
typedef struct {
  slot symbols;  // An array of weak slots.
  slot hashes;   // An array of uint32_t, in which 0 is a place never used.
  size_t capacity, used;
} symbol_table;

// A static slot is a root with no more said.
static symbol_table table;

uint32_t hash_bytes(const void *bytes, size_t length) {
  uint32_t hash = 2166136261;  // FNV-1a.
  for (size_t i = 0; i < length; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619;
  return hash;
}

value new_symbol(const char *name, size_t length) {
  symbol *made = new_bytes(sizeof(symbol) + length + 1);
  made->length = length;
  memcpy(made->name, name, length);
  return tagged(made, TAG_SYMBOL);
}

static void insert(symbol *entry, uint32_t hash) {
  weak_slot *symbols = use(get(&table.symbols));
  uint32_t *hashes = use(get(&table.hashes));
  size_t at = hash % table.capacity;
  while (hashes[at]) at = (at + 1) % table.capacity;
  hashes[at] = hash;
  set_weak(&symbols[at], entry);
  table.used++;
}

// Drops the dead, and sizes the table for the living: it shrinks as well as grows.
static void rebuild(void) {
  size_t old_capacity = table.capacity, living = 0;
  const weak_slot *old_symbols = old_capacity ? use(get(&table.symbols)) : nullptr;
  const uint32_t *old_hashes = old_capacity ? use(get(&table.hashes)) : nullptr;
  for (size_t i = 0; i < old_capacity; i++) living += get_weak(&old_symbols[i]) != nullptr;
  size_t capacity = MIN_CAPACITY + 3 * living;
  weak_slot *symbols = new_weak_slots(capacity);
  uint32_t *hashes = new_bytes(capacity * sizeof *hashes);
  set(&table.symbols, tagged(symbols, TAG_OBJECT));
  set(&table.hashes, tagged(hashes, TAG_OBJECT));
  table.capacity = capacity;
  table.used = 0;
  for (size_t i = 0; i < old_capacity; i++) {
    symbol *entry = get_weak(&old_symbols[i]);
    if (entry) insert(entry, old_hashes[i]);
  }
}

value intern(const char *name, size_t length) {
  if (3 * table.used >= 2 * table.capacity) rebuild();
  const weak_slot *symbols = use(get(&table.symbols));
  const uint32_t *hashes = use(get(&table.hashes));
  uint32_t hash = hash_bytes(name, length) | 1U << 31;
  for (size_t at = hash % table.capacity; hashes[at]; at = (at + 1) % table.capacity) {
    const symbol *entry = hashes[at] == hash ? get_weak(&symbols[at]) : nullptr;
    if (entry && entry->length == length && !memcmp(entry->name, name, length)) {
      return tagged(entry, TAG_SYMBOL);
    }
  }
  value made = new_symbol(name, length);
  insert(use(made), hash);
  return made;
}

value symbol_named(const char *name) { return intern(name, strlen(name)); }

value string_to_symbol(value text) {
  size_t size;
  const char *name = to_utf8(text, &size);
  return intern(name, size);
}

PRIMITIVE("symbol?", 1, 1) { return boolean(tag_of(args[0]) == TAG_SYMBOL); }
PRIMITIVE("string->symbol", 1, 1) { return string_to_symbol(args[0]); }

PRIMITIVE("symbol=?", 2, ANY) {
  bool equal = true;
  for (size_t i = 1; i < count; i++) equal &= as_symbol(args[i - 1]) == as_symbol(args[i]);
  return boolean(equal);
}

PRIMITIVE("symbol->string", 1, 1) {
  const symbol *named = as_symbol(args[0]);
  return from_utf8(named->name, named->length);
}

PRIMITIVE("symbol-table-size", 0, 0) { return integer((int64_t)table.capacity); }

PRIMITIVE("gc", 0, 0) {
  collect_garbage();
  run_finalizers();
  rebuild();
  return UNSPECIFIED;
}
