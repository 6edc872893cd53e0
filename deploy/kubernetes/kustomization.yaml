apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - volume.yaml
  - coordinator.yaml
  - workers.yaml

images:
  - name: eciton
    newName: eciton # where you have pushed it
    newTag: 0.2.0

configMapGenerator:
  - name: eciton-study
    files:
      - study.toml

labels:
  - pairs:
      app.kubernetes.io/name: eciton
    includeSelectors: false
    includeTemplates: true
