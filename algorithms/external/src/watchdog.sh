#!/bin/sh
# Reads a program's process group, and waits until the worker closes the pipe or dies. Then it ends the program with all
# that it has started, and removes its scratch folder, $1.
trap '' HUP INT TERM
read -r group
read -r _
[ -z "$group" ] || kill -s KILL -- "-$group"
# A process that has left the group still has the folder in its environment.
for _ in 1 2 3 4 5 6 7 8 9 10; do
    marked=$(grep -lsF "ECITON_SCRATCH=$1" /proc/[0-9]*/environ)
    [ -n "$marked" ] || break
    for file in $marked; do
        process=${file#/proc/}
        kill -s KILL "${process%/environ}"
    done
done
rm -rf -- "$1" || { chmod -R u+rwx -- "$1" && rm -rf -- "$1"; }
