# `docker compose up -d`. Variables go in a file named .env; docs/hosting.md lists them.

x-image: &image
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-logging: &logging
  driver: json-file
  options: { max-size: 10m, max-file: "3" }

x-threefall: &threefall
  <<: *image
  logging: *logging
  environment:
    DATABASE_URL: postgres://threefall@postgres:5432/threefall
    THREEFALL_DATABASE_PASSWORD_FILE: /secrets/database-password
    REDIS_URL: redis://redis:6379
    # The ranges that Docker takes its networks from. Only the proxy lets anyone in from outside,
    # and it replaces the forwarding headers of all but a proxy that the operator has vouched for.
    THREEFALL_TRUSTED_PROXIES: 127.0.0.1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,${THREEFALL_TRUSTED_PROXIES:-}
    THREEFALL_URL: ${THREEFALL_URL:-}
    THREEFALL_RANKINGS: ${THREEFALL_RANKINGS:-}
    THREEFALL_COMPETITIONS: ${THREEFALL_COMPETITIONS:-}
    THREEFALL_GUESTS: ${THREEFALL_GUESTS:-}
    THREEFALL_SIGN_UP: ${THREEFALL_SIGN_UP:-}
    THREEFALL_RATE_LIMITS: ${THREEFALL_RATE_LIMITS:-}
    THREEFALL_ACCESS_LOG: ${THREEFALL_ACCESS_LOG:-}
    THREEFALL_METRICS_TOKEN: ${THREEFALL_METRICS_TOKEN:-}
    THREEFALL_BACKUPS: ${THREEFALL_BACKUPS:-}
    THREEFALL_BACKUP_PING_URL: ${THREEFALL_BACKUP_PING_URL:-}
    THREEFALL_TIME_ZONE: ${THREEFALL_TIME_ZONE:-}
    THREEFALL_MAIL_FROM: ${THREEFALL_MAIL_FROM:-}
    THREEFALL_OIDC_URL: ${THREEFALL_OIDC_URL:-}
    THREEFALL_OIDC_CLIENT_ID: ${THREEFALL_OIDC_CLIENT_ID:-}
    THREEFALL_OIDC_SECRET: ${THREEFALL_OIDC_SECRET:-}
    THREEFALL_OIDC_NAME: ${THREEFALL_OIDC_NAME:-}
    THREEFALL_OIDC_ALLOW: ${THREEFALL_OIDC_ALLOW:-}
    EMAIL_URL: ${EMAIL_URL:-}
    REQUESTS_CA_BUNDLE: ${REQUESTS_CA_BUNDLE:-}
  volumes:
    - data:/data
    - secrets:/secrets:ro

x-web: &web
  <<: *threefall
  command: [threefall, serve, --prepared, --host, 0.0.0.0, --port, "8000"]
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    # The image has no curl.
    test:
      - CMD
      - python
      - -c
      - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
    interval: 10s
    timeout: 8s
    retries: 3
    start_period: 60s

services:
  # Compose passes on only the variables that are named here, and would drop any other in silence.
  settings:
    <<: *image
    command: [python, -m, config.operations.dotenv, /checkout/.env]
    restart: "no"
    network_mode: none
    # .env may be private to the operator, or absent, and then a mount of it would make a folder.
    user: root
    cap_add: [DAC_OVERRIDE]
    security_opt: ["no-new-privileges:true", "label:disable"]
    volumes:
      - .:/checkout:ro

  password:
    <<: *image
    command: [python, -m, config.operations.secret, /secrets/database-password]
    restart: "no"
    volumes:
      - secrets:/secrets

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    logging: *logging
    environment:
      # From 18 on, the image has another default, and refuses a volume at this path without this.
      PGDATA: /var/lib/postgresql/data
      POSTGRES_USER: threefall
      POSTGRES_DB: threefall
      # The image reads this as root, before it changes to its own user.
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      password: { condition: service_completed_successfully }
    healthcheck:
      # Over TCP: the server that sets up a new database answers on the Unix socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, threefall]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 60s

  redis:
    image: redis:7-alpine
    # It only passes notices on, so it keeps nothing.
    command: [redis-server, --port, "6379", --save, ""]
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s
      timeout: 5s
      retries: 5

  migrate:
    <<: *threefall
    command: [threefall, prepare]
    restart: "no"
    depends_on:
      settings: { condition: service_completed_successfully }
      postgres: { condition: service_healthy }

  web1: *web
  web2: *web

  proxy:
    extends:
      file: deploy/ports.yml
      service: THREEFALL_BEHIND_PROXY_is_${THREEFALL_BEHIND_PROXY:-off}
    image: caddy:2-alpine
    command: [sh, /etc/caddy/proxy.sh]
    restart: unless-stopped
    logging: *logging
    environment:
      THREEFALL_URL: ${THREEFALL_URL:-}
      THREEFALL_BEHIND_PROXY: ${THREEFALL_BEHIND_PROXY:-}
      THREEFALL_TRUSTED_PROXIES: ${THREEFALL_TRUSTED_PROXIES:-}
      # Docker may be set up to give every container an HTTP_PROXY, which must not see this traffic.
      NO_PROXY: &inside web1,web2,127.0.0.1,localhost
      no_proxy: *inside
    volumes:
      - ./deploy:/etc/caddy:ro,z
      - certificates:/data
    depends_on:
      web1: { condition: service_healthy }
      web2: { condition: service_healthy }
    healthcheck:
      # BusyBox's wget knows no NO_PROXY, so -Y switches the proxy off.
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:80/healthz"]
      interval: 10s
      timeout: 8s
      retries: 3

volumes:
  certificates:
  data:
  database:
  secrets:
