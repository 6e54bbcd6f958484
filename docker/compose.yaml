# A plant on one host. Run ./configure first; docs/docker.md has the rest.
name: workshop-twin

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-twin: &twin
  <<: *service
  image: workshop-twin
  pull_policy: never
  init: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  env_file: [{path: twin.env, required: false}]
  environment:
    DATABASE_URL: postgres://twin:${POSTGRES_PASSWORD:?run ./configure first}@postgres/twin
    REDIS_URL: redis://:${REDIS_PASSWORD:?run ./configure first}@redis
    TWIN_URL: https://${TWIN_HOST:?run ./configure first}
    TWIN_ALLOWED_HOSTS: proxy
    TWIN_PROXIED: "1"
    TWIN_EDGE_TOKEN: ${TWIN_EDGE_TOKEN:?run ./configure first}
    TWIN_BACKUP_DIR: /backups
    TWIN_DOWNLOADS: ${DOWNLOADS_FOLDER:+/downloads}
  volumes:
    - data:/data
    - cache:/cache
    - ${BACKUP_FOLDER:-backups}:/backups
    - ${DOWNLOADS_FOLDER:-downloads}:/downloads:ro
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-check: &check
  interval: 30s
  timeout: 20s
  start_period: 2m
  start_interval: 3s

services:
  postgres:
    <<: *service
    image: postgres:17
    shm_size: 256m
    environment:
      POSTGRES_USER: twin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./configure first}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {<<: *check, test: [CMD, pg_isready, --host=localhost, --username=twin]}

  # It holds nothing that must survive a restart.
  redis:
    <<: *service
    image: redis:7.2
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run ./configure first}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck: {<<: *check, test: [CMD, redis-cli, -e, ping]}

  migrate:
    <<: *twin
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  web-1:
    <<: *twin
    command: [web, --host, 0.0.0.0, --port, "8001"]
    healthcheck: {<<: *check, test: [CMD, probe, "http://localhost:8001/healthz"]}

  web-2:
    <<: *twin
    command: [web, --host, 0.0.0.0, --port, "8002"]
    healthcheck: {<<: *check, test: [CMD, probe, "http://localhost:8002/healthz"]}

  # One holds each workshop, and the other stands by.
  engine-1:
    <<: *twin
    command: [engine, --port, "8003"]
    healthcheck: {<<: *check, test: [CMD, probe, "http://localhost:8003/healthz"]}

  engine-2:
    <<: *twin
    command: [engine, --port, "8004"]
    healthcheck: {<<: *check, test: [CMD, probe, "http://localhost:8004/healthz"]}

  # It watches every camera that no other edge is given. Uploaded videos are on the data volume.
  edge:
    <<: *twin
    command: [edge, --server, "http://proxy:8080"]
    environment:
      TWIN_EDGE_TOKEN: ${TWIN_EDGE_TOKEN:?}
      TWIN_DOWNLOADS: ${DOWNLOADS_FOLDER:+/downloads}
    volumes:
      - data:/data
      - cache:/cache
      - ${DOWNLOADS_FOLDER:-downloads}:/downloads:ro
    depends_on:
      proxy: {condition: service_healthy}
    healthcheck: {<<: *check, test: [CMD, probe, "http://proxy:8080/api/v1/edge/cameras/", TWIN_EDGE_TOKEN]}

  # `nice` does nothing between containers, so it is their shares that put the cameras first.
  worker-infer:
    <<: *twin
    command: [worker, infer]
    cpu_shares: 128
    healthcheck: {<<: *check, test: [CMD, workshop-twin, check_workers, infer]}

  worker-train:
    <<: *twin
    command: [worker, train]
    cpu_shares: 32
    shm_size: 2g
    healthcheck: {<<: *check, test: [CMD, workshop-twin, check_workers, train]}

  # An idle worker is heard from only when beat wakes it.
  beat:
    <<: *twin
    command: [beat]
    healthcheck: {<<: *check, test: [CMD, workshop-twin, check_workers, infer, train]}

  proxy:
    <<: *service
    image: caddy:2
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    cap_drop: [ALL]
    cap_add: [DAC_OVERRIDE, NET_BIND_SERVICE]
    environment:
      TWIN_HOST: ${TWIN_HOST:?}
      TWIN_TLS: ${TWIN_TLS:-internal}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/certificates:ro
      - proxy:/data
    depends_on:
      web-1: {condition: service_healthy}
      web-2: {condition: service_healthy}
    healthcheck: {<<: *check, test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]}

volumes:
  backups:
  cache:
  data:
  downloads:
  postgres:
  proxy:
