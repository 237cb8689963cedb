# docs/deployment.md says how to make the four secrets.
name: credence

x-app: &app
  init: true
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
  environment: &stores
    CREDENCE_DATABASE_URL: postgres://credence:${DATABASE_PASSWORD:?}@postgres/credence
    CREDENCE_S3_URL: http://minio:9000
    CREDENCE_S3_ACCESS_KEY: credence
    CREDENCE_S3_SECRET_KEY: ${OBJECTS_PASSWORD:?}

x-build: &build
  context: ../..
  dockerfile: infra/deploy/Dockerfile

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: credence
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: [database:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=credence]
      interval: 2s
      start_period: 60s

  # The image has conda-forge's MinIO, as `credence up` does.
  minio:
    build: { <<: *build, target: worker }
    restart: unless-stopped
    entrypoint: [minio]
    command: [server, /data]
    environment:
      MINIO_BROWSER: 'off'
      MINIO_ROOT_USER: credence
      MINIO_ROOT_PASSWORD: ${OBJECTS_PASSWORD:?}
    volumes: [objects:/data]
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - fetch('http://127.0.0.1:9000/minio/health/cluster').then(({ ok }) => process.exit(+!ok))
      interval: 2s
      start_period: 60s

  migrate:
    build: { <<: *build, target: worker }
    command: [migrate]
    environment: *stores
    depends_on:
      postgres: { condition: service_healthy }
      minio: { condition: service_healthy }

  api:
    <<: *app
    build: { <<: *build, target: api }
    environment:
      <<: *stores
      CREDENCE_PUBLIC_URL: ${PUBLIC_URL:-http://127.0.0.1:4000}
      # A proxy on the host arrives from Docker's network, and not from loopback.
      CREDENCE_TRUSTED_PROXIES: ${TRUSTED_PROXIES:-loopback}
      CREDENCE_AUTH_SECRET: ${AUTH_SECRET:?}
      CREDENCE_ADMIN_KEY: ${ADMIN_KEY:?}
    ports: ['127.0.0.1:4000:4000']

  worker:
    <<: *app
    build: { <<: *build, target: worker }

  worker-cuda:
    <<: *app
    profiles: [cuda]
    build: { <<: *build, target: worker-cuda }
    gpus: all

volumes:
  database:
  objects:
