#!/bin/sh
# A classifier or a regressor of Weka's as an Eciton `command`, with `format = "arff"`. WEKA_JAR names Weka, if it is not Debian's.
# Usage: weka.sh TRAIN TEST OUT CLASSES CLASSIFIER [OPTION...], or weka.sh --version
set -eu
weka() { java -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -cp "${WEKA_JAR:-/usr/share/java/weka.jar}" "$@"; }
if [ "$1" = --version ]; then
    version=$(weka weka.core.Version)
    echo "Weka $version" | head -n 1
    java -version 2>&1 | head -n 1
    exit
fi
train=$1 test=$2 out=$3 classes=$4
shift 4
classifier=$(printf '%s\n' "$@" | sed 's/["\\]/\\&/g; s/.*/"&"/' | paste -sd' ')
# This filter adds the probabilities or the number to each test row, to six places. Weka's own listing has only three.
added=-distribution
grep '^@attribute ' "$train" | tail -n 1 | grep -q ' numeric$' && added=-classification
weka weka.filters.supervised.attribute.AddClassification -W "$classifier" "$added" -c last \
    -b -i "$train" -o /dev/null -r "$test" -s "$out.arff" 2>"$out.log" || true
# Weka exits with 0 after an error, which it prints above a page of help.
[ -s "$out.arff" ] || { grep . "$out.log" | head -n 4 >&2 && exit 1; }
sed 's/"/""/g; s/.*/"&"/' "$classes" | paste -sd, >"$out"
awk -F, -v classes="$(wc -l <"$classes")" '
    is_data && NF { for (i = NF - classes + 1; i <= NF; i++) printf "%s%s", $i, (i < NF ? "," : "\n") }
    /^@data/ { is_data = 1 }' "$out.arff" >>"$out"
