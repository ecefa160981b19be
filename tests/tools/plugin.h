// A library that uses libgyre.so, for a program that knows nothing of Gyre.

#ifndef GYRE_TESTS_TOOLS_PLUGIN_H_
#define GYRE_TESTS_TOOLS_PLUGIN_H_

// Each ends the process if it finds anything wrong.
typedef struct {
  void (*move_a_list)(void);  // And leaves its old address in the field that holds it.
  void (*read_the_list)(void);
  void (*sleep_amid_cycles)(bool in_blocking_region);
} plugin_calls;

#endif  // GYRE_TESTS_TOOLS_PLUGIN_H_
