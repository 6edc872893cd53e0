#!/usr/bin/env bash
# Copies files to and from the study's volume, through a pod that lasts for the copy.
#   files.sh put PATH...   each file or folder, to the top of the volume
#   files.sh get [DIR]     the results, into DIR (default: results)
# KUSTOMIZATION names the folder that you apply, if it is an overlay of this one.
set -euo pipefail
kustomization=${KUSTOMIZATION:-$(dirname "$0")}
case "${1:-}:$#" in
put:1 | :0) sed -n '2,5s/^# //p' "$0" >&2 && exit 2 ;;
put:* | get:[12]) ;;
*) echo "files.sh: the first word is put or get" >&2 && exit 2 ;;
esac

manifests=$(kubectl kustomize "$kustomization")
image=$(awk '$1 == "image:" { print $2; exit }' <<<"$manifests")
namespace=$(awk '$1 == "namespace:" { print $2; exit }' <<<"$manifests")
kube() { kubectl ${namespace:+--namespace "$namespace"} "$@"; }
kube apply --selector app.kubernetes.io/component=volume --filename - <<<"$manifests" >/dev/null

pod=$(kube create --output name --filename - <<EOF
apiVersion: v1
kind: Pod
metadata: {generateName: eciton-files-}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  automountServiceAccountToken: false
  securityContext: {runAsNonRoot: true, runAsUser: 65532, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
  # The volume can be on only one node at a time.
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app.kubernetes.io/component: coordinator}}
  containers:
    - name: files
      image: "$image"
      command: [sleep, "86400"]
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: work, mountPath: /work}]
  volumes: [{name: work, persistentVolumeClaim: {claimName: eciton}}]
EOF
)
trap 'kube delete "$pod" --wait=false >/dev/null' EXIT
kube wait "$pod" --for=condition=Ready --timeout=5m >/dev/null

if [ "$1" = put ]; then
    for path in "${@:2}"; do
        tar -chf - -C "$(dirname "$path")" -- "$(basename "$path")" | kube exec -i "$pod" -- tar -xof - -C /work
    done
else
    mkdir -p "${2:-results}"
    kube exec "$pod" -- tar -cf - -C /work/results . | tar -xof - -C "${2:-results}"
fi
