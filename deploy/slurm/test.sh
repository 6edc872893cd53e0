#!/usr/bin/env bash
# Runs a study by study.sbatch on two nodes, kills a worker, gives the warning of the time limit midway, and compares
# the results with a local run's. On your cluster, TMPDIR must be a folder that the nodes share; with TESTBED=FOLDER it
# runs on the testbed.
set -euo pipefail
# shellcheck source=deploy/test-common.sh
. "$(dirname "$0")/../test-common.sh"
[ -z "${TESTBED:-}" ] || exec "$TESTBED/with-slurm" -- env -u TESTBED bash "$0" --on-testbed

# As on many clusters, node names do not resolve and the default memory is small. These files are the testbed's copies.
if [ "${1:-}" = --on-testbed ]; then
    nodes=$(awk '$2 ~ /^node/ { print "NodeName=" $2, "NodeAddr=" $1, "CPUs=4 RealMemory=16000" }' /etc/hosts)
    settings=$(sed "s/^NodeName=.*/${nodes//$'\n'/\\n}\\nDefMemPerCPU=1/" "$SLURM_CONF")
    hosts=$(grep -v node /etc/hosts)
    echo "$settings" >"$SLURM_CONF"
    scontrol reconfigure
    echo "$hosts" >/etc/hosts
fi

prepare
job=$(sbatch --parsable --nodes 2 --time 20 --output job.log "$root/deploy/slurm/study.sbatch" study.toml results --linger 1s)
trap '[ "$?" -eq 0 ] || { cat job.log; scontrol show job "$job"; sinfo -R; } >&2; has_state COMPLETED >/dev/null || scancel "$job"; rm -rf "$work"' EXIT
joined() { [ "$(grep -c 'worker joined' job.log)" -ge "$1" ]; }
midway() { "$ECITON" status results --json | is_midway; }
has_state() { scontrol show job "$job" | grep "JobState=$1"; }

scontrol show job "$job" | grep MinMemoryNode=0
await "a worker on each node" joined 2
scancel --signal=KILL "$job.0"
await "the worker to be started again" joined 3
await "the study to be under way" midway
scancel --batch --signal=USR1 "$job"
await "the requeue" has_state PENDING
midway
# Slurm holds a requeued job for two minutes, so that nothing of its last start is left. A few seconds do here.
sleep 5
scontrol update "JobId=$job" StartTime=now
await "the end" has_state COMPLETED
grep -E 'runs, [1-9][0-9]* already finished' job.log
[ "$(tail -n +2 results/timings.csv | cut -d, -f5 | cut -d/ -f1 | sort -u | wc -l)" -eq 2 ]
same_as_local results Slurm
