#!/usr/bin/env bash
# Waits for the study to end. Exits 0 if it is complete, and 1, with the coordinator's last lines, if it has failed.
# `kubectl wait` takes one condition, and so would wait out its whole timeout on a failed Job.
# Any words are passed to kubectl, such as --namespace NAME.
set -euo pipefail
while true; do
    conditions=$(kubectl "$@" get job eciton-coordinator --output 'jsonpath={.status.conditions[?(@.status=="True")].type}')
    case " $conditions " in
    *" Complete "*) exit 0 ;;
    *" Failed "*) break ;;
    esac
    sleep 2
done
kubectl "$@" logs --selector job-name=eciton-coordinator --tail 5 --prefix >&2 || true
echo "wait.sh: the coordinator's Job has failed" >&2
exit 1
