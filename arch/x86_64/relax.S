#include "arch/assembly.h"

BEGIN_FUNCTION(gyre_arch_relax)
  pause
  ret
END_FUNCTION(gyre_arch_relax)
