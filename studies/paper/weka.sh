#!/bin/sh
# A classifier of Weka's as an Eciton `command`, with `format = "arff"`. WEKA_JAR names Weka, if it is not Debian's.
# Usage: weka.sh TRAIN TEST OUT CLASSES CLASSIFIER [OPTION...], or weka.sh --version
set -eu
weka() { java -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -cp "${WEKA_JAR:-/usr/share/java/weka.jar}" "$@"; }
if [ "$1" = --version ]; then
    version=$(weka weka.core.Version)
    echo "Weka $version" | head -n 1
    java -version 2>&1 | head -n 1
    exit
fi
train=$1 test=$2 out=$3 classes=$4 classifier=$5
shift 5
weka "$classifier" -t "$train" -T "$test" -p 0 -distribution "$@" >"$out.weka"
# The header is the classes, in quotes. A row's line starts with its number, and ends in its probabilities.
sed 's/"/""/g; s/.*/"&"/' "$classes" | paste -sd, >"$out"
awk '$1 ~ /^[0-9]+$/ { sub(/\*/, "", $NF); print $NF }' "$out.weka" >>"$out"
