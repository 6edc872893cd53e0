#!/bin/sh
# In a new environment outside the checkout, installs a wheel or a git+URL, fits a model and runs the quickstart.
set -eu
studies=$(realpath "$(dirname "$0")/../../studies")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
python3 -m venv "$folder/venv"
"$folder/venv/bin/pip" install -q "$1"
cp -R "$studies" "$folder"
cd "$folder"
venv/bin/eciton train studies/data/wine.csv --algorithm ann-committee --out theirs.json
venv/bin/eciton run studies/quickstart.toml --out theirs
venv/bin/python -c '
import eciton
eciton.AnnCommitteeClassifier().fit(*eciton.read("studies/data/wine.csv")).save("ours.json")
eciton.run_study("studies/quickstart.toml", "ours")'
cmp ours.json theirs.json
cmp ours/results.csv theirs/results.csv
