#!/bin/sh
# Builds a binary that needs no library, and so runs on any Linux of this architecture. Usage: build-static.sh OUT
set -eu
root=$(dirname "$0")/..
host=$(rustc -vV | sed -n 's/^host: //p')
case $host:$(getconf GNU_LIBC_VERSION 2>/dev/null) in
*-gnu:*" 2."[12]? | *-gnu:*" 2.3"[0-3])
    echo "build-static.sh: this needs glibc 2.34 or later, as an older one loads libraries to look up a name" >&2
    exit 1
    ;;
esac
# Naming the target keeps the flag from build scripts and macros, which cannot be static.
RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols" \
    cargo build --release --locked --manifest-path "$root/Cargo.toml" --package eciton --bin eciton --target "$host"
install -D "${CARGO_TARGET_DIR:-$root/target}/$host/release/eciton" "$1"
