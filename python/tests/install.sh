#!/bin/sh
# In a new environment outside the checkout, installs a wheel or a git+URL, fits a model and runs the quickstart.
# Then a bundle of a study with colonies in Python must give the same results in yet another one.
set -eu
studies=$(realpath "$(dirname "$0")/../../studies")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
python3 -m venv "$folder/venv"
"$folder/venv/bin/pip" install -q "$1"
cp -R "$studies" "$studies/../examples" "$folder"
cd "$folder"
venv/bin/eciton train studies/data/wine.csv --algorithm ann-committee --out theirs.json
venv/bin/eciton run studies/quickstart.toml --out theirs
venv/bin/python -c '
import eciton
eciton.AnnCommitteeClassifier().fit(*eciton.read("studies/data/wine.csv")).save("ours.json")
eciton.run_study("studies/quickstart.toml", "ours")'
cmp ours.json theirs.json
cmp ours/results.csv theirs/results.csv
venv/bin/eciton run examples/colonies/study.toml --allow-programs --out colonies
venv/bin/eciton bundle colonies --to paper.zip
python3 -m zipfile -e paper.zip far
rm -r venv studies examples
env -u VIRTUAL_ENV sh far/run.sh
cmp colonies/results.csv far/results/results.csv
