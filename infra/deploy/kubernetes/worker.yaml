apiVersion: apps/v1
kind: Deployment
metadata: { name: credence-worker }
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker }
    spec:
      containers:
        - name: credence
          image: credence-worker
          envFrom:
            - secretRef: { name: credence-stores }
          resources:
            requests: { cpu: 2, memory: 4Gi, ephemeral-storage: 20Gi }
            limits: { memory: 16Gi }
