apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: eciton
  labels:
    app.kubernetes.io/component: volume
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
