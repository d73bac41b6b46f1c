# Sourced by the scripts beside it: a folder outside the checkout, and Maven with a repository that is not the user's.
checkout="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

# DRIFTLESS_DOWNLOADS keeps the plugins and dependencies from one run to the next.
downloads="$(mkdir -p "${DRIFTLESS_DOWNLOADS:=$scratch/repository}" && cd "$DRIFTLESS_DOWNLOADS" && pwd)"

# maven FOLDER ARGUMENTS...: shows its output only if it fails.
maven() {
  if ! (cd "$1" && mvn -B -ntp -Dmaven.repo.local="$downloads" "${@:2}") >"$scratch/maven.log" 2>&1; then
    cat "$scratch/maven.log" >&2
    exit 1
  fi
}

# clone FOLDER: the commit that the checkout was at when the script began, by its git URL.
commit="$(git -C "$checkout" rev-parse HEAD)"
clone() {
  git clone -q --no-checkout "file://$checkout" "$1"
  git -C "$1" checkout -q --detach "$commit"
}
