# From the repository's root: docker build -f infra/deploy/Dockerfile --target api -t credence-api .
# The other targets are worker and worker-cuda.
FROM node:26-trixie AS build
ENV CREDENCE_CACHE=/opt/credence
WORKDIR /app
COPY . .
RUN node infra/launcher/main.js build

FROM build AS build-cuda
# Conda installs a CUDA build only where it finds a driver, or is told of one.
RUN CONDA_OVERRIDE_CUDA=12.9 node infra/launcher/main.js build --cuda

FROM node:26-trixie-slim AS base
ENV NODE_ENV=production \
    NODE_COMPILE_CACHE=/tmp/compiled \
    PATH=/app/node_modules/.credence/tools/bin:$PATH \
    LD_LIBRARY_PATH=/app/node_modules/.credence/runtime \
    CREDENCE_HOST=0.0.0.0 \
    CREDENCE_METRICS_PORT=9464
RUN install -d -o node -g node /data
USER 1000:1000
WORKDIR /data
EXPOSE 9464
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/apps/cli/dist/main.js"]

FROM base AS worker-cuda
COPY --from=build-cuda /opt/credence /opt/credence
COPY --from=build-cuda /app /app
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
CMD ["worker", "--device", "cuda"]

FROM base AS worker
COPY --from=build /opt/credence /opt/credence
COPY --from=build /app /app
CMD ["worker", "--device", "cpu"]

# It answers predictions, so it needs all that a worker does.
FROM worker AS api
EXPOSE 4000
CMD ["api"]
