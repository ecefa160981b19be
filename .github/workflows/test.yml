name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.configs }}
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # Bazel waits for its server to be reaped.
      options: --init
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        configs: [x86_64, aarch64 aarch64_64k, riscv64]
    steps:
      # Without git, the checkout is an archive, and the linters cannot list its files.
      - name: Install git
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates git
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install GCC and CMake
        run: |
          ci/toolchain "$RUNNER_TEMP/toolchain"
          echo "$RUNNER_TEMP/toolchain/bin" >>"$GITHUB_PATH"
      - run: ci/test ${{ matrix.configs }}
