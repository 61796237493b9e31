# Reads its settings from a file named .env beside it. See docs/production.md.
name: site-portal

x-portal: &portal
  build:
    context: ..
    dockerfile: deploy/Containerfile
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://portal:${POSTGRES_PASSWORD:?Set it in .env}@postgres/portal
    REDIS_URL: redis://redis:6379/0
    PORTAL_LOG_FOLDERS: /logs
  volumes:
    - data:/var/lib/site-portal
    - ${LOG_FOLDER:-./logs}:/logs:ro
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *portal
    command: serve --only web --bind 0.0.0.0:8000
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m
  publish:
    <<: *portal
    command: serve --only publish
  ingest:
    <<: *portal
    command: serve --only ingest
  poll:
    <<: *portal
    command: serve --only poll
  beat:
    <<: *portal
    command: serve --only beat

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: portal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username portal
      interval: 5s
      retries: 12
  redis:
    image: redis:7
    restart: unless-stopped
    # It holds hints and counters only; what is owed is in PostgreSQL.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
