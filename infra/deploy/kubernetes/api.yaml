apiVersion: apps/v1
kind: Deployment
metadata: { name: credence-api }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: api }
  template:
    metadata:
      labels: { app.kubernetes.io/component: api }
    spec:
      containers:
        - name: credence
          image: credence-api
          envFrom:
            - secretRef: { name: credence-stores }
            - secretRef: { name: credence-api }
          ports:
            - { name: http, containerPort: 4000 }
          resources:
            requests: { cpu: 1, memory: 2Gi }
            limits: { memory: 4Gi }
          # Requests go on arriving until the service has dropped this pod.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
---
apiVersion: v1
kind: Service
metadata: { name: credence }
spec:
  selector: { app.kubernetes.io/component: api }
  ports:
    - { name: http, port: 80, targetPort: http }
