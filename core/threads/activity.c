#include "core/threads/activity.h"

#include <sys/resource.h>

// Longer than the kernel's tick, and than the time between the handshakes of one phase.
constexpr uint64_t LEAST_SAMPLE = 10 * MILLISECOND;

static uint64_t nanoseconds(struct timeval time) {
  return time.tv_sec * SECOND + time.tv_usec * MICROSECOND;
}

// A thread that has never slept is waiting for a core, however little it has run.
bool gyre_has_been_idle(gyre_activity *own, uint64_t now) {
  uint64_t elapsed = now - own->sampled_at;
  struct rusage usage;
  if (elapsed < LEAST_SAMPLE || getrusage(RUSAGE_THREAD, &usage)) return own->idle;
  uint64_t cpu_time = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
  bool idle =
      own->sampled_at && usage.ru_nvcsw != own->sleeps && cpu_time - own->cpu_time < elapsed / 4;
  *own = (gyre_activity){now, cpu_time, usage.ru_nvcsw, idle};
  return idle;
}
