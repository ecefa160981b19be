// GYRE_VERIFY's checks of the whole heap. The world is stopped, and a failure is fatal.

#ifndef GYRE_CORE_PLANS_VERIFY_H_
#define GYRE_CORE_PLANS_VERIFY_H_

// Marking has just ended. Traces the heap again, with none of the tracer's code or tables.
void gyre_verify_marks(void);

// A minor collection is about to start.
void gyre_verify_remembered(void);

#endif  // GYRE_CORE_PLANS_VERIFY_H_
