// Times the gaps between one thread's steps. They include all that the program would notice:
// pauses, faults, local collections, assists, stalls, and the kernel's scheduling.

#ifndef GYRE_BENCH_LATENCY_GAPS_H_
#define GYRE_BENCH_LATENCY_GAPS_H_

void start_gaps(void);
void end_step(void);

// Percentiles, the longest gap, and the least share of any 10 ms that the program had. A gap is
// lost to the program if it is over four times the median, and over two microseconds.
void report_gaps(void);

// Times `step` over and over, for as long as another thread takes to call `job`, and reports.
void time_steps_beside(void (*step)(void), void (*job)(void));

#endif  // GYRE_BENCH_LATENCY_GAPS_H_
