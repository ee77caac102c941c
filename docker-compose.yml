# docs/install.md explains this file. Settings go in .env, which must set POSTGRES_PASSWORD.
name: skillcensus

x-skillcensus: &skillcensus
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://skillcensus@postgres/skillcensus
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose one, and put it in .env}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  # Lists pass through here on their way in, and downloads are kept here.
  volumes: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:17-bookworm
    command: -c shared_buffers=256MB -c work_mem=16MB -c max_wal_size=2GB -c random_page_cost=1.1 -c max_connections=200 -c max_locks_per_transaction=512
    environment:
      POSTGRES_USER: skillcensus
      POSTGRES_PASSWORD: *password
    volumes:
      - census:/var/lib/postgresql/data
    shm_size: 512m
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the image's first-run set-up already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=skillcensus]
      interval: 5s
      retries: 12

  web:
    <<: *skillcensus
    command: [serve, --listen, "0.0.0.0:8080", --no-worker]
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:8080}:8080
    healthcheck:
      # The image has no curl.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3 && head -n 1 <&3 | grep -q ' 200 '
      interval: 15s
      start_period: 30s

  worker:
    <<: *skillcensus
    command: [worker]
    ulimits:
      nofile: 65536
    healthcheck:
      # A worker has no port. This shows that it can reach the database.
      test: [CMD, skillcensus, lists]
      interval: 30s

volumes:
  census:
