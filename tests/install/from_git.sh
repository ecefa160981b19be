#!/bin/bash
# Usage: [BAZEL=PROGRAM] tests/install/from_git.sh
# Uses Gyre as one who has only its git URL would. The URL is that of a copy of the work tree, so
# that changes which are not committed are tested too.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/install/common.sh
source tests/install/common.sh

# Bazel's servers and outputs go with the rest.
cat >"$work/run_bazel" <<END
#!/bin/bash
exec $(printf %q "${BAZEL:-bazel}") --output_base="\$PWD.output" "\$@"
END
chmod +x "$work/run_bazel"
export BAZEL=$work/run_bazel
clean_up() {
  local workspace
  for workspace in "$work"/{clone,dependent}; do
    if [[ -d $workspace ]]; then (cd "$workspace" && "$BAZEL" shutdown &>/dev/null) || true; fi
  done
  chmod -R u+w "$work" && rm -rf "$work"
}
trap clean_up EXIT

origin=$work/origin
mkdir "$origin"
git ls-files -z --cached --others --exclude-standard |
  tar -c --null --files-from=- --ignore-failed-read | tar -x -C "$origin"
cd "$work"
quietly git init "$origin"
quietly git -C "$origin" add --all
quietly git -C "$origin" -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false \
  commit --message "The work tree"

install_from_clone() {
  quietly git clone "file://$origin" clone
  local config
  config=--config=$(uname -m)
  quietly clone/ci/install "$config" "a prefix"
  [[ -f "a prefix/include/gyre/gyre.h" ]] || fail "a relative prefix is not where the caller is"
  DESTDIR=stage quietly clone/ci/install "$work/prefix" "$config"
  mv "stage$work/prefix" prefix
  follow_recipes "$work/prefix"
}

build_dependent_workspace() (
  mkdir dependent
  cd dependent
  cp "$guide"/{first.c,BUILD} .
  sed -e "s|URL|file://$origin|" -e "s|COMMIT|$(git -C "$origin" rev-parse HEAD)|" \
    "$guide/WORKSPACE" "$guide/offline.WORKSPACE" >WORKSPACE
  # The newer versions of Bazel need this to read WORKSPACE.
  grep '^startup' "$origin/.bazelrc" >.bazelrc
  quietly "$BAZEL" build --experimental_repository_disable_download //:first
  compacts bazel-bin/first
)

install_from_clone
build_dependent_workspace
