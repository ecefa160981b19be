#include "arch/assembly.h"

BEGIN_FUNCTION(gyre_arch_relax)
  .word 0x0100000f  // Zihintpause's `pause`: a harmless fence on cores without it.
  ret
END_FUNCTION(gyre_arch_relax)
