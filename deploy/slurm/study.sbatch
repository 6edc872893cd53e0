#!/bin/bash
# Runs a study over an allocation: the coordinator on its first node, and a worker on each.
#   sbatch --nodes 4 --time 2:00:00 study.sbatch STUDY.toml OUT_DIR [FLAG OF eciton coordinator]...
# A minute before the time limit it saves its state and requeues itself. ECITON names the binary, if it is not on PATH.
#SBATCH --job-name=eciton
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
#SBATCH --open-mode=append
set -euo pipefail
study=${1:?give a study file and a folder for the results} out=${2:?give a folder for the results}
export ECITON=${ECITON:-eciton}
# The secret reaches the workers in their environment, and never a command line.
ECITON_TOKEN=${ECITON_TOKEN:-$(head -c 24 /dev/urandom | base64)}
export ECITON_TOKEN
port=${ECITON_PORT:-$((20000 + SLURM_JOB_ID % 10000))}
# A node's name need not be a host name. Its NodeAddr is what Slurm itself connects to.
address=$(scontrol show node "$SLURMD_NODENAME" | sed -n 's/.*NodeAddr=\([^ ]*\).*/\1/p')
export COORDINATOR=http://${address:-$SLURMD_NODENAME}:$port

"$ECITON" coordinator "$study" --out "$out" --listen "0.0.0.0:$port" --wait 10m "${@:3}" &
coordinator=$!

# One step for each node, so that a worker that dies is started again without waiting for the others.
keep_worker() {
    local status
    while kill -0 "$coordinator" 2>/dev/null; do
        # shellcheck disable=SC2016 # the node's own shell expands these
        srun --nodes=1 --ntasks=1 --nodelist="$1" --overlap --whole --export=ALL \
            sh -c 'exec "$ECITON" worker "$COORDINATOR" --threads "$SLURM_CPUS_ON_NODE"' && return || status=$?
        [ "$status" -ne 2 ] || return
        sleep 2
    done
}
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
    keep_worker "$node" &
done

out_of_time=false
trap 'out_of_time=true; kill -TERM "$coordinator"' USR1
# Slurm's own TERM reaches the coordinator too; this script only has to outlive it.
trap ':' TERM
status=0
wait "$coordinator" || status=$?
while [ "$status" -gt 128 ] && kill -0 "$coordinator" 2>/dev/null; do
    wait "$coordinator" && status=0 || status=$?
done
if [ "$status" -ne 0 ] && "$out_of_time"; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
