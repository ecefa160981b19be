#include <gyre/gyre.h>

int main(void) { return !gyre_alloc_bytes(1); }
