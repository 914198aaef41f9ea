# Copy example.env to .env and fill it in, then: docker compose up --build --detach
# With `--profile tls`, Caddy gets a certificate and serves the site on ports 80 and 443.
name: corefboard

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-site: &site
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    COREFBOARD_URL: ${COREFBOARD_URL:?set it in docker/.env}
    COREFBOARD_SECRET_KEY: ${COREFBOARD_SECRET_KEY:?set it in docker/.env}
    COREFBOARD_DATA: /data
    DATABASE_URL: postgres://corefboard:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres:5432/corefboard
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis:6379/0
  volumes: ["data:/data"]

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 2m

# The web process migrates the database.
x-after-web: &after-web
  web: {condition: service_healthy}
  redis: {condition: service_healthy}

services:
  web:
    <<: *site
    command: [corefboard, serve, --host, 0.0.0.0, --port, "8000"]
    # For a proxy on this host. The site trusts its forwarded headers, so nobody else may connect.
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]

  worker:
    <<: *site
    command: [celery, -A, leaderboard.config, worker]
    depends_on: *after-web
    # It finishes its job first. One that takes longer goes to the next worker.
    stop_grace_period: 2m
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "celery -A leaderboard.config inspect ping --timeout 10 --destination celery@$$(hostname)"]

  beat:
    <<: *site
    command: [celery, -A, leaderboard.config, beat]
    depends_on: *after-web
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "find \"$$COREFBOARD_DATA\" -maxdepth 1 -name 'beat-schedule*' -mmin -2 | grep -q ."]

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: corefboard
      POSTGRES_DB: corefboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      # Over TCP: while it sets itself up, the image runs a passing server on the Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, corefboard]

  redis:
    <<: *service
    image: redis:7
    # It holds only wake-up calls, so it saves nothing and needs no volume.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in docker/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in docker/.env}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli -h 127.0.0.1 -p 6379 ping | grep -q PONG"]

  tls:
    <<: *service
    profiles: [tls]
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${COREFBOARD_URL:?set it in docker/.env}", --to, "web:8000"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    depends_on:
      web: {condition: service_healthy}

volumes:
  data:
  postgres:
  certificates:
