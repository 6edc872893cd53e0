#!/bin/sh
# Builds a binary that needs no library, and so runs on any Linux of this architecture. Usage: build-static.sh OUT
set -eu
root=$(dirname "$0")/..
host=$(rustc -vV | sed -n 's/^host: //p')
# Naming the target keeps the flag from build scripts and macros, which cannot be static.
RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols" \
    cargo build --release --locked --manifest-path "$root/Cargo.toml" --package eciton --bin eciton --target "$host"
install -D "${CARGO_TARGET_DIR:-$root/target}/$host/release/eciton" "$1"
