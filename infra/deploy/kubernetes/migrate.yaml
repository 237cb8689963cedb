apiVersion: batch/v1
kind: Job
metadata: { name: credence-migrate }
spec:
  # A job cannot be changed, so the next release needs this one gone.
  ttlSecondsAfterFinished: 300
  template:
    metadata:
      labels: { app.kubernetes.io/component: migrate }
    spec:
      restartPolicy: OnFailure
      containers:
        - name: credence
          image: credence-worker
          args: [migrate]
          envFrom:
            - secretRef: { name: credence-stores }
