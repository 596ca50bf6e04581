# Kafka, Postgres and the five services behind one port. docs/operating.md shows how to make the .env file.
name: morrow

x-service: &service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  depends_on:
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }
  # Any other setting can be added to this file.
  env_file:
    - { path: .env, required: false }
  environment:
    MORROW_API_KEY: ${MORROW_API_KEY:?put the root key in deploy/.env}
    MORROW_ENCRYPTION_KEY: ${MORROW_ENCRYPTION_KEY:?put the encryption key in deploy/.env}
    DATABASE_URL: postgres://morrow@postgres/morrow
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a password for Postgres in deploy/.env}
    KAFKA_BROKERS: kafka:9092
    MORROW_HOST: 0.0.0.0
    MORROW_PORT: 7070

services:
  ingest:
    <<: *service
    command: [serve, --services, ingest]
  resolver:
    <<: *service
    command: [serve, --services, resolver]
  timer:
    <<: *service
    command: [serve, --services, timer]
  executor:
    <<: *service
    command: [serve, --services, executor]
  log:
    <<: *service
    command: [serve, --services, log]

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ['${PUBLISH_AT:-127.0.0.1:7070}:7070']
    volumes: ['./Caddyfile:/etc/caddy/Caddyfile:ro']
    depends_on:
      ingest: { condition: service_healthy }
      resolver: { condition: service_healthy }
      log: { condition: service_healthy }

  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    shm_size: 256m
    environment:
      POSTGRES_USER: morrow
      POSTGRES_PASSWORD: *password
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, since the server that runs during the first set-up listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, morrow]
      interval: 5s
      start_period: 60s

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      # A lone broker has no replica to survive a power cut for it, so it syncs each write before it answers.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      test: [CMD, bash, -c, ': > /dev/tcp/127.0.0.1/9092']
      interval: 5s
      start_period: 120s

volumes:
  postgres:
  kafka:
