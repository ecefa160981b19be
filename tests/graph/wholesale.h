// Gyre promotes a nursery whole only after megabytes have survived, which never happens in a random
// graph, and never with GYRE_VERIFY. A wrong guess must be safe, so the test makes the guess
// itself.

#ifndef GYRE_TESTS_GRAPH_WHOLESALE_H_
#define GYRE_TESTS_GRAPH_WHOLESALE_H_

// For the calling thread's next few rounds, under the plan that has such promotion.
void force_wholesale_promotion(bool on);

#endif  // GYRE_TESTS_GRAPH_WHOLESALE_H_
