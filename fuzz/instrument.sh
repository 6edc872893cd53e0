#!/bin/sh
# Stands before rustc, and adds coverage to our own crates alone: in the libraries it would take most of the time.
case " $* " in
*" --crate-name eciton"*)
    set -- "$@" -C passes=sancov-module
    for option in level=3 inline-8bit-counters pc-table trace-compares; do
        set -- "$@" -C "llvm-args=-sanitizer-coverage-$option"
    done
    ;;
esac
exec "$@"
