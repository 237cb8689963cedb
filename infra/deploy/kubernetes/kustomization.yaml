apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - migrate.yaml
  - api.yaml
  - worker.yaml
  - worker-cuda.yaml
labels:
  - pairs: { app.kubernetes.io/name: credence }
    includeSelectors: true
patches:
  - path: every-pod.yaml
    target: { kind: (Deployment|Job) }
  - path: probes.yaml
    target: { kind: Deployment }
# Where you pushed the images.
images:
  - { name: credence-api, newTag: latest }
  - { name: credence-worker, newTag: latest }
  - { name: credence-worker-cuda, newTag: latest }
