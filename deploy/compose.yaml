# PostgreSQL, one server and a worker. docs/deploying.md shows how to make ./secrets first.
name: countersign

x-countersign: &countersign
  build: ..
  configs: [countersign.toml]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 90s

x-console: &console
  <<: *countersign
  environment:
    COUNTERSIGN_CONFIG: /countersign.toml
    COUNTERSIGN_DATABASE_PASSWORD_FILE: /run/secrets/console_password
    PGUSER: countersign
  secrets: [console_password]
  volumes: ["key:/var/lib/countersign"]

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres_password
    secrets: [postgres_password, console_password, worker_password]
    volumes:
      - database:/var/lib/postgresql/data
      - ./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    healthcheck:
      # By TCP, which stays closed until roles.sql has run.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30

  # Makes the store and its key, or brings them up to date, and limits the worker's role.
  prepare:
    <<: *console
    command: [worker-role, countersign_worker, --apply]
    depends_on:
      postgres: { condition: service_healthy }

  serve:
    <<: *console
    restart: unless-stopped
    command: [serve, --listen, "0.0.0.0:8080", --no-worker]
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      prepare: { condition: service_completed_successfully }

  # It has neither the key's volume nor the console's password.
  worker:
    <<: *countersign
    restart: unless-stopped
    command: [worker]
    environment:
      COUNTERSIGN_CONFIG: /countersign.toml
      COUNTERSIGN_DATABASE_PASSWORD_FILE: /run/secrets/worker_password
      PGUSER: countersign_worker
    secrets: [worker_password]
    depends_on:
      prepare: { condition: service_completed_successfully }

configs:
  countersign.toml: { file: ./countersign.toml }

secrets:
  postgres_password: { file: ./secrets/postgres }
  console_password: { file: ./secrets/console }
  worker_password: { file: ./secrets/worker }

volumes:
  database:
  key:
