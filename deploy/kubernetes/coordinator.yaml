apiVersion: v1
kind: Service
metadata:
  name: eciton
spec:
  selector:
    app.kubernetes.io/name: eciton
    app.kubernetes.io/component: coordinator
  ports:
    - {name: grpc, port: 7420}
    - {name: http, port: 8080}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: eciton-coordinator
spec:
  # If a second pod starts beside the first, the lock on the folder makes it exit 1, and it is tried again later.
  backoffLimit: 6
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
      # Stopped by a signal. A pod that is deleted, and not evicted, gets no DisruptionTarget.
      - action: Ignore
        onExitCodes: {operator: In, values: [143]}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: coordinator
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
        - name: coordinator
          image: eciton
          args:
            - coordinator
            - /work/study.toml
            - --out=/work/results
            - --data-dir=/work/data
            - --listen=0.0.0.0:7420
            - --http=0.0.0.0:8080
            # Long enough for the probe to pass and the workers to hear, should it restart on a finished study.
            - --linger=30s
            - --wait=30m
            - --log-format=json
            - --stopped-status=143
          env:
            - name: ECITON_TOKEN
              valueFrom:
                secretKeyRef: {name: eciton, key: token}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          ports:
            - {name: grpc, containerPort: 7420}
            - {name: http, containerPort: 8080}
          # Healthy once it listens, workers or none. gRPC probes do not speak TLS: with --tls-cert, use tcpSocket.
          startupProbe:
            grpc: {port: 7420}
            periodSeconds: 2
            failureThreshold: 1800
          readinessProbe:
            grpc: {port: 7420}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 7420}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: "2", memory: 4Gi}
          volumeMounts:
            - {name: work, mountPath: /work}
            - {name: study, mountPath: /work/study.toml, subPath: study.toml}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: work
          persistentVolumeClaim: {claimName: eciton}
        - name: study
          configMap: {name: eciton-study}
        - name: scratch
          emptyDir: {}
