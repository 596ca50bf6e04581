name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Every check, with Kafka and Postgres from Testcontainers
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    env:
      MORROW_TEST_SERVERS: containers
      MORROW_TEST_CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  image:
    name: Build the image, and run it alone and in compose
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: docker build -f deploy/Dockerfile -t morrow .
      - name: Run it embedded
        run: |
          docker run --detach --name alone --read-only --publish 127.0.0.1:7071:7070 morrow
          curl --silent --fail --retry 60 --retry-delay 2 --retry-all-errors http://127.0.0.1:7071/health/ready
          test/deploy/smoke.sh http://127.0.0.1:7071 "$(docker exec alone cat /data/api-key)"
      - name: Run the five services
        working-directory: deploy
        run: |
          for name in MORROW_API_KEY MORROW_ENCRYPTION_KEY POSTGRES_PASSWORD; do
            echo "$name=$(openssl rand -hex 24)"
          done > .env
          docker compose up --build --wait
          source .env
          ../test/deploy/smoke.sh http://127.0.0.1:7070 "$MORROW_API_KEY"
      - if: failure()
        run: |
          docker logs alone || true
          docker compose -f deploy/compose.yaml logs
