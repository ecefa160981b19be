#include "core/roots/volume.h"

size_t gyre_root_bytes;
