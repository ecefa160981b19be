// One function for each inline fast path, for count_instructions.sh to disassemble.

#include <gyre/gyre.h>

typedef struct node {
  GYRE_FIELD(struct node) next;
  GYRE_WEAK_FIELD(struct node) weak;
  long words[2];
} node;
GYRE_LAYOUT(node, next, weak);

void *context_alone(void) { return gyre_get_context(); }

node *allocate_32_bytes(void) { return GYRE_NEW(node); }

gyre_ref record(node *from) { return GYRE_RECORD(from->next); }

void *use(gyre_ref ref) { return gyre_use(&ref, UINTPTR_MAX); }

node *load(node *from) { return GYRE_LOAD(from->next); }

node *weak_load(node *from) { return GYRE_LOAD(from->weak); }

void store(node *to, node *value) { GYRE_STORE(to->next, value); }

void before_field_write(node *to) { GYRE_BEFORE_FIELD_WRITE(to->next); }

void after_field_write(node *to) { GYRE_AFTER_FIELD_WRITE(to->next); }

void before_object_write(node *to) { gyre_before_object_write(to); }

void after_object_write(node *to) { gyre_after_object_write(to); }

void before_slice_write(node *to, size_t count) { GYRE_BEFORE_SLICE_WRITE(&to->next, count); }

void after_slice_write(node *to, size_t count) { GYRE_AFTER_SLICE_WRITE(&to->next, count); }
