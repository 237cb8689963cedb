apiVersion: apps/v1
kind: Deployment
metadata: { name: credence-worker-cuda }
spec:
  replicas: 1
  # A new pod could not have the GPU while the old one does.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/component: worker-cuda }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker-cuda }
    spec:
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: credence
          image: credence-worker-cuda
          envFrom:
            - secretRef: { name: credence-stores }
          resources:
            requests: { cpu: 2, memory: 8Gi, ephemeral-storage: 20Gi }
            limits: { memory: 32Gi, nvidia.com/gpu: 1 }
