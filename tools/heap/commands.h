// The commands. Each writes to standard output, and shows no more than `top` rows of a list.

#ifndef GYRE_TOOLS_HEAP_COMMANDS_H_
#define GYRE_TOOLS_HEAP_COMMANDS_H_

#include "tools/heap/types.h"

enum { MAX_ROUTES = 10 };  // In a summary or a diff. `why` has them all.

void print_summary(const typed_heap *typed, size_t top);

// `subject` is a type's name or an address.
void print_why(const typed_heap *typed, const char *subject, size_t top);

void print_growth(const typed_heap *before, const typed_heap *after, size_t top);
void print_map(const typed_heap *typed, size_t top);

// Such as "server, process 7, concurrent plan, 2030-01-31 12:00:00 UTC".
const char *describe_process(const snapshot *heap);

#endif  // GYRE_TOOLS_HEAP_COMMANDS_H_
