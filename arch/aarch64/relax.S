#include "arch/assembly.h"

// `yield` does nothing on most cores; `isb` waits about as long as other processors' hints.
BEGIN_FUNCTION(gyre_arch_relax)
  isb
  ret
END_FUNCTION(gyre_arch_relax)
