# Untested: this has never run under a container engine. See docs/deploying.md.
name: sanketvaani

x-site: &site
  build:
    context: .
    args: {TORCH_INDEX: "${TORCH_INDEX:-}"}
  init: true
  restart: unless-stopped
  env_file: .env  # any other SANKETVAANI_ setting can go there too
  environment:
    DATABASE_URL: postgres://sanketvaani:${POSTGRES_PASSWORD:?Set it in .env}@database/sanketvaani
    SANKETVAANI_SECRET_KEY: ${SANKETVAANI_SECRET_KEY:?Set it in .env}
    SANKETVAANI_BUCKET: sanketvaani  # SeaweedFS makes it at the first write, which is the readiness probe's
    SANKETVAANI_BUCKET_URL: http://storage-gateway:8333
    SANKETVAANI_BUCKET_KEY: sanketvaani
    SANKETVAANI_BUCKET_SECRET: ${SANKETVAANI_BUCKET_SECRET:?Set it in .env}
  volumes:
    - models:/cache
  depends_on:
    database: {condition: service_healthy}
    storage-gateway: {condition: service_started}

services:
  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: sanketvaani
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, as the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sanketvaani]
      interval: 5s
      start_period: 2m

  storage:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command:
      - server
      - -dir=/data
      # Only the S3 API asks for a key. Its gRPC port, which accepts new keys from anyone, binds to the
      # same address, so every port stays inside the container and the gateway forwards the S3 socket.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3
      - -s3.ip.bind=127.0.0.1
      - -s3.localSocket=/data/s3.sock
      - -s3.port.iceberg=0
      - -volume.max=0
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=1024
      - -master.garbageThreshold=0.000000001  # by default, deleted bytes stay until they are 30% of a volume
      - -master.telemetry=false
    environment:
      AWS_ACCESS_KEY_ID: sanketvaani
      AWS_SECRET_ACCESS_KEY: ${SANKETVAANI_BUCKET_SECRET}
    volumes:
      - storage:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 2m

  storage-gateway:
    image: alpine/socat:1.8.0.3
    init: true
    restart: unless-stopped
    command: ["TCP-LISTEN:8333,fork,reuseaddr,nodelay,backlog=256", "UNIX-CONNECT:/data/s3.sock"]
    volumes:
      - storage:/data:ro
    depends_on:
      storage: {condition: service_healthy}

  web:
    <<: *site
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/health/ready")
      interval: 15s
      timeout: 5s
      start_period: 5m

  interactive:
    <<: *site
    command: [work, interactive]

  cpu:
    <<: *site
    command: [work, cpu]

  webhooks:
    <<: *site
    command: [work, webhooks]

  reading:
    <<: *site
    command: [work, reading]

  gpu:
    <<: *site
    profiles: [gpu]
    build: .
    command: [work, gpu]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  database:
  storage:
  models:
