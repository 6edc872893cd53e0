# shellcheck shell=bash
# What the three deployment tests share: a study that lasts long enough to be disturbed, and its local result.
# ECITON names the binary (default: the one on PATH). With REFERENCE, they keep that result in one folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
ECITON=$(realpath "$(command -v "${ECITON:-eciton}")")
export ECITON

# Makes $work, with study.toml, data/ and local/results.csv in it, and goes there.
prepare() {
    work=$(mktemp -d)
    chmod 755 "$work"
    cd "$work" || exit
    cp -R "$root/studies/data" data
    sed 's/^repeats = .*/repeats = 2/' "$root/studies/quickstart.toml" >study.toml
    "$ECITON" run study.toml --out "${REFERENCE:-reference}" >/dev/null 2>&1
    cp -R "${REFERENCE:-reference}" local
}

# Repeats a command until it succeeds. Usage: await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 240))
    until "${@:2}" >/dev/null 2>&1; do
        [ "$SECONDS" -lt "$deadline" ] || { echo "FAILED: still waiting for $1" >&2 && exit 1; }
        sleep 0.3
    done
}

# Whether the status on standard input, in JSON, is that of a study with some runs finished and some not.
is_midway() {
    local status
    status=$(cat)
    grep -q '"complete": false' <<<"$status" && grep -q '"finished": [1-9]' <<<"$status"
}

same_as_local() {
    cmp local/results.csv "$1/results.csv"
    test -s "$1/report.html"
    echo "PASSED: $2 gives the bytes of a local run"
}
