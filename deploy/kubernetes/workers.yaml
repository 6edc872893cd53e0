# A work queue: once one pod has exited 0 no more are started, and a worker does so only when the study is finished.
apiVersion: batch/v1
kind: Job
metadata:
  name: eciton-workers
spec:
  parallelism: 4
  # Keep this well above parallelism. A pod that starts after the end exits 3 once --wait is over, and the Job is
  # complete all the same while such pods stay under the limit.
  backoffLimit: 50
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
      # Stopped by a signal.
      - action: Ignore
        onExitCodes: {operator: In, values: [1]}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
    spec:
      restartPolicy: Never
      # Links would inject ECITON_* variables for the Service.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: eciton
          args:
            - worker
            - http://eciton:7420
            - --wait=2m
            - --log-format=json
          env:
            - name: ECITON_TOKEN
              valueFrom:
                secretKeyRef: {name: eciton, key: token}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          # A worker takes as many threads as its CPU limit; with none it would take one for each core of the node.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {cpu: "1", memory: 2Gi}
