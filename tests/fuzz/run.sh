#!/bin/bash
# Usage: run.sh FUZZER [LIBFUZZER_OPTION...]
# Runs a fuzzer. An input that fails is kept among the test's outputs.
set -euo pipefail
LLVM_LIBRARY=$(ldd "$(command -v clang-22)" | awk '/libLLVM/ { print $3 }')
export LLVM_LIBRARY
exec "$1" -timeout=120 "-artifact_prefix=${TEST_UNDECLARED_OUTPUTS_DIR:-.}/" "${@:2}"
