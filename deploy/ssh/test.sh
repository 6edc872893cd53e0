#!/usr/bin/env bash
# Runs a study by --ssh against sshd servers in network namespaces of its own, cuts one connection midway, and compares
# the results with a local run's. It needs root, iproute2, nftables and OpenSSH.
set -euo pipefail
# shellcheck source=deploy/test-common.sh
. "$(dirname "$0")/../test-common.sh"
prepare
home=eciton-$$ servers=()
finish() {
    [ "$?" -eq 0 ] || cat run.log >&2
    kill "${servers[@]}" ${run:+"$run"} 2>/dev/null || true
    for space in "$home" "$home-1" "$home-2"; do ip netns delete "$space" || true; done
    rm -rf "$work"
}
trap finish EXIT

ip netns add "$home"
mkdir -p /run/sshd bin
for key in host user; do ssh-keygen -q -t ed25519 -N '' -f "$key"; done
serve() { # NAMESPACE PORT SETTINGS
    ip netns exec "$1" "$(command -v sshd)" -D -f /dev/null -p "$2" -h "$work/host" -E "$work/sshd.log" -o PidFile=none \
        -o "AuthorizedKeysFile=$work/user.pub" -o StrictModes=no -o AllowTcpForwarding=no -o "SetEnv=$3" &
    servers+=($!)
    await "sshd" sh -c "ip netns exec $1 ss -Hltn sport $2 | grep ."
}
for n in 1 2; do
    ip netns add "$home-$n"
    ip -n "$home" link add "to$n" type veth peer name out netns "$home-$n"
    ip -n "$home" address add "10.77.$n.1/24" dev "to$n"
    ip -n "$home-$n" address add "10.77.$n.2/24" dev out
    ip -n "$home" link set "to$n" up
    ip -n "$home-$n" link set out up
    serve "$home-$n" 22 "XDG_CACHE_HOME=$work/cache$n"
done
# A host with nowhere to put the binary.
serve "$home-2" 23 XDG_CACHE_HOME=/dev/null

cat >config <<EOF
Host lab1
  HostName 10.77.1.2
Host lab2 unfit absent
  HostName 10.77.2.2
Host unfit
  Port 23
Host absent
  Port 24
Host *
  IdentityFile $work/user
  UserKnownHostsFile $work/known
EOF
echo "* $(cat host.pub)" >known
printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$work/config" >bin/ssh
chmod +x bin/ssh

ECITON_LOG=warn,eciton_coordinator=info PATH=$work/bin:$PATH ip netns exec "$home" "$ECITON" run study.toml --out results --threads 0 \
    --ssh lab1,lab2,unfit,absent --ssh-threads 1 >/dev/null 2>run.log &
run=$!
midway() { [[ $(grep -c 'worker joined' run.log) -ge 2 ]] && "$ECITON" status results --json | is_midway; }
await "the study to be under way on both hosts" midway
ip netns exec "$home-1" nft 'add table ip cut; add chain ip cut in { type filter hook input priority 0; }; add rule ip cut in tcp dport 22 reject with tcp reset'
await "the loss to be noticed" grep 'the worker on lab1 was lost' run.log
ip netns exec "$home-1" nft delete table ip cut
wait "$run"
run=

grep 'without the host absent: it is unreachable' run.log
grep 'without the host unfit: it cannot run this binary' run.log
# Both hosts have finished runs, and lab1 was reached again after its first look, its copy and its first worker.
[ "$(tail -n +2 results/timings.csv | cut -d, -f5 | sort -u | wc -l)" -ge 2 ]
[ "$(grep -c 'Accepted publickey.* from 10.77.1.1' sshd.log)" -ge 4 ]
no_worker_is_left() { ! { ip netns pids "$home-1" && ip netns pids "$home-2"; } | xargs ps -o args= -p | grep 'worker --stdio'; }
await "the workers to end" no_worker_is_left
same_as_local results ssh
