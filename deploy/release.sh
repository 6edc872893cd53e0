#!/bin/sh
# Writes dist/eciton-VERSION-SYSTEM.tar.gz and its SHA-256: the static binary, the docs, the studies and deploy/.
set -eu
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
sh deploy/build-static.sh "$stage/new/eciton"
name="eciton-$("$stage/new/eciton" --version | cut -d' ' -f2)-$(uname -m)-linux"
cp -R README.md LICENSE-APACHE LICENSE-MIT deploy docs studies "$stage/new"
mv "$stage/new" "$stage/$name"
mkdir -p dist
tar -czf "dist/$name.tar.gz" --sort=name --owner=0 --group=0 -C "$stage" "$name"
(cd dist && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "dist/$name.tar.gz"
