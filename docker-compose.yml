# docs/deployment.md says how to make the .env file with the two passwords.
name: milaan

x-milaan: &milaan
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    MILAAN_DATABASE_URL: postgresql://milaan:${POSTGRES_PASSWORD:?set it in .env}@postgresql:5432/milaan?sslmode=disable
    MILAAN_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    MILAAN_THREADS: ${MILAAN_THREADS:-1}
    MILAAN_ALLOWED_NETWORKS: ${MILAAN_ALLOWED_NETWORKS:-}
    MILAAN_INSTITUTION: ${MILAAN_INSTITUTION:-}
    MILAAN_KIND: ${MILAAN_KIND:-}
    MILAAN_LEASE_SECONDS: ${MILAAN_LEASE_SECONDS:-}
    MILAAN_LOG_LEVEL: ${MILAAN_LOG_LEVEL:-}
    MILAAN_MAIL_FROM: ${MILAAN_MAIL_FROM:-}
    MILAAN_MAX_UPLOAD_MB: ${MILAAN_MAX_UPLOAD_MB:-}
    MILAAN_MEMBER_STORAGE_MB: ${MILAAN_MEMBER_STORAGE_MB:-}
    MILAAN_METRICS_TOKEN: ${MILAAN_METRICS_TOKEN:-}
    MILAAN_OIDC_ADMITS_ALL: ${MILAAN_OIDC_ADMITS_ALL:-}
    MILAAN_OIDC_CLIENT_ID: ${MILAAN_OIDC_CLIENT_ID:-}
    MILAAN_OIDC_CLIENT_SECRET: ${MILAAN_OIDC_CLIENT_SECRET:-}
    MILAAN_OIDC_DOMAINS: ${MILAAN_OIDC_DOMAINS:-}
    MILAAN_OIDC_ISSUER: ${MILAAN_OIDC_ISSUER:-}
    MILAAN_PUBLIC_URL: ${MILAAN_PUBLIC_URL:-}
    MILAAN_SMTP_URL: ${MILAAN_SMTP_URL:-}
    MILAAN_TASK_MEMORY_MB: ${MILAAN_TASK_MEMORY_MB:-}
    MILAAN_TASK_SECONDS: ${MILAAN_TASK_SECONDS:-}
    MILAAN_TRUSTED_PROXY: ${MILAAN_TRUSTED_PROXY:-}
    MILAAN_WORKERS: ${MILAAN_WORKERS:-}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  logging:
    driver: local

x-checked: &checked
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  migrate:
    <<: *milaan
    command: [milaan, migrate]
    restart: "no"
    depends_on:
      postgresql: { condition: service_healthy }

  web:
    <<: *milaan
    command: [milaan, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${PUBLISH:-127.0.0.1:8000}:8000"]
    volumes: ["web:/data"]
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *milaan
    command: [milaan, worker]
    deploy:
      replicas: ${WORKERS:-2}
    # Only a cache. One host's workers share it, and so its pages in memory.
    volumes: ["index:/data"]
    healthcheck:
      <<: *checked
      test: [CMD, milaan, doctor, local-worker]

  scheduler:
    <<: *milaan
    command: [milaan, scheduler]
    healthcheck:
      <<: *checked
      test: [CMD, milaan, doctor, database, broker]

  postgresql:
    image: postgres:15
    user: postgres
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: milaan
      POSTGRES_DB: milaan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgresql:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while it first sets itself up, the server listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, milaan]
      interval: 5s
      retries: 24

  redis:
    # The last line of releases under the BSD licence.
    image: redis:7.2
    user: redis
    restart: unless-stopped
    # The sweeper sends lost messages again, so nothing is saved.
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s
      retries: 24

volumes:
  postgresql:
  web:
  index:
