"""The flags that Gyre's own code is compiled with, in any workspace."""

COMMON_FLAGS = ["-D_GNU_SOURCE", "-Wall", "-Wextra"]
C_FLAGS = ["-std=gnu23"]
CXX_FLAGS = ["-std=c++23"]
