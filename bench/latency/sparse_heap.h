// A heap of small objects, of which 90% have died at random. The others hang in short chains from
// a table.

#ifndef GYRE_BENCH_LATENCY_SPARSE_HEAP_H_
#define GYRE_BENCH_LATENCY_SPARSE_HEAP_H_

#include <stdint.h>

// `mebibytes` are all alive at first: structs of one size, or with tails of mixed sizes. Returns
// the bytes that are left.
double make_sparse_heap(long mebibytes, bool with_tails);

// Exits if an object on the chain has the wrong contents.
void read_random_chain(void);

uint64_t sparse_heap_checksum(void);

#endif  // GYRE_BENCH_LATENCY_SPARSE_HEAP_H_
