#!/usr/bin/env bash
# Runs a study from these manifests: first without its data, to fail. Then it deletes a worker's pod and the
# coordinator's midway, and compares the results with a local run's.
# It works in a namespace of its own, under the restricted Pod Security profile.
#
# On your cluster:  ECITON_IMAGE=registry/eciton:0.2.0 deploy/kubernetes/test.sh
# On the testbed:   TESTBED=FOLDER deploy/kubernetes/test.sh
#   with an image made of $ECITON and a static BusyBox, or with ECITON_ARCHIVE, a saved image named ECITON_IMAGE.
set -euo pipefail
# shellcheck source=deploy/test-common.sh
. "$(dirname "$0")/../test-common.sh"

if [ -n "${TESTBED:-}" ]; then
    export ECITON_IMAGE=${ECITON_IMAGE:-eciton:test}
    files=$(mktemp -d)
    trap 'rm -rf "$files"' EXIT
    image=(--archive "${ECITON_ARCHIVE:-}")
    if [ -z "${ECITON_ARCHIVE:-}" ]; then
        chmod 755 "$files"
        install -D "$ECITON" "$files/usr/local/bin/eciton"
        for tool in tar sleep; do install -D "$(command -v busybox)" "$files/bin/$tool"; done
        { ldd "$ECITON" || true; } | grep -o '/[^ ]*' | xargs -r -I{} install -D {} "$files{}"
        image=(--image "$ECITON_IMAGE=$files")
    fi
    "$TESTBED/with-kubernetes" "${image[@]}" -- env -u TESTBED bash "$0"
    exit
fi

: "${ECITON_IMAGE:?name the image to test, or set TESTBED}"
prepare
namespace=eciton-test-$RANDOM
kube() { kubectl --namespace "$namespace" "$@"; }
finish() {
    [ "$?" -eq 0 ] || { kube get jobs,pods; kube logs --selector app.kubernetes.io/name=eciton --prefix; } >&2 || true
    kubectl delete namespace "$namespace" --wait=false >/dev/null
    rm -rf "$work"
}
kubectl create namespace "$namespace"
trap finish EXIT
kubectl label namespace "$namespace" pod-security.kubernetes.io/enforce=restricted

# Smaller and quicker than the shipped settings. On a node of two cores the third worker finds no room until the study
# has ended, and so plays the latecomer. With no retries, a stop that counted as a failure would fail the Job.
cp -R "$root/deploy/kubernetes" base
cp study.toml base/
mkdir overlay
cat >overlay/kustomization.yaml <<EOF
namespace: $namespace
resources: [../base]
images: [{name: eciton, newName: "${ECITON_IMAGE%:*}", newTag: "${ECITON_IMAGE##*:}"}]
patches:
  - target: {kind: Job}
    patch: '- {op: add, path: /spec/template/spec/containers/0/command, value: [/usr/local/bin/eciton]}'
  - target: {kind: Job, name: eciton-coordinator}
    patch: |-
      - {op: replace, path: /spec/template/spec/containers/0/args/6, value: --linger=1s}
      - {op: replace, path: /spec/backoffLimit, value: 0}
  - target: {kind: Job, name: eciton-workers}
    patch: |-
      - {op: replace, path: /spec/parallelism, value: 3}
      - {op: replace, path: /spec/template/spec/containers/0/args/2, value: --wait=30s}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 700m}
EOF
export KUSTOMIZATION=overlay

await "the namespace" kube get serviceaccount default
head -c 24 /dev/urandom | base64 | kube create secret generic eciton --from-file=token=/dev/stdin
kubectl apply --kustomize overlay
timeout 5m base/wait.sh --namespace "$namespace" 2>failure.log && exit 1
grep 'No such file' failure.log
kube delete jobs --all --cascade=foreground
base/files.sh put data
kubectl apply --kustomize overlay

midway() { kube exec job/eciton-coordinator -- /usr/local/bin/eciton status 127.0.0.1:7420 --json | is_midway; }
running() { kube get pods --selector "app.kubernetes.io/component=$1" --field-selector status.phase=Running --output name | sed -n 1p; }
await "the study to be under way" midway
kube delete --wait=false "$(running worker)" "$(running coordinator)"

timeout 5m base/wait.sh --namespace "$namespace"
kube wait --for=condition=Complete --timeout=5m job/eciton-workers
kube get jobs,pods
# The coordinator that finished is the second, and it took over from the first.
[[ $(kube logs job/eciton-coordinator) =~ ([0-9]+)\ runs,\ ([1-9][0-9]*)\ already\ finished ]]
[ "${BASH_REMATCH[2]}" -lt "${BASH_REMATCH[1]}" ]
base/files.sh get results
same_as_local results Kubernetes
