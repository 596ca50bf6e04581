# Build deploy/Dockerfile and push it to a registry of yours. The tag defaults to the chart's appVersion.
image:
  repository: morrow
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret that you create. It must hold DATABASE_URL, MORROW_API_KEY and MORROW_ENCRYPTION_KEY,
# and may hold SMTP_URL, KAFKA_SASL_PASSWORD, SCHEMA_REGISTRY_URL and OTEL_EXPORTER_OTLP_HEADERS.
existingSecret: morrow

# A Secret whose keys appear as files in /etc/morrow, for NODE_EXTRA_CA_CERTS, KAFKA_TLS_*_FILE and sslrootcert.
filesSecret: ''

# The settings of docs/operating.md that are no secret, and any OTEL_* variable.
settings:
  KAFKA_BROKERS: kafka:9092
  MORROW_TOPIC_PREFIX: morrow
  MORROW_PARTITIONS: 4
  # Each pod opens this many connections at most, and two more.
  MORROW_DATABASE_POOL: 8

# Any other variables, as a container's `env` lists them: with `value` or `valueFrom`.
extraEnv: []

# An account that you create, for a cloud identity such as the one that Amazon MSK takes.
serviceAccountName: ''

# Stops all old pods before new ones upgrade the data. `helm upgrade` sees by itself when that is needed. Set it for one
# upgrade, where CHANGELOG.md says so, if your tool renders the chart without looking at the cluster, as Argo CD does.
stopFirst: false

# For every service.
defaults:
  replicas: 2
  resources:
    requests: { cpu: 250m, memory: 384Mi }
    # No limit on CPU: a throttled process is a late one.
    limits: { memory: 1Gi }
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

# Each may replace any key of `defaults`.
services:
  ingest: {}
  resolver: {}
  timer: {}
  executor: {}
  log: {}

ingress:
  enabled: false
  className: ''
  host: morrow.example.com
  # The Secret with the host's certificate. Requests carry keys, so leave it out only if TLS ends elsewhere.
  tlsSecret: morrow-tls
  # A request may be 5 MiB, which is more than some controllers allow by default.
  annotations: {}

# Scales each service on consumer lag, from its `replicas` up to MORROW_PARTITIONS. Needs KEDA, which must reach
# Kafka, and Postgres by DATABASE_URL.
keda:
  enabled: false
  lagThreshold: 100
  # The brokers as KEDA's own namespace reaches them; by default KAFKA_BROKERS.
  bootstrapServers: ''
  # The name of your TriggerAuthentication, if Kafka needs TLS or SASL.
  authentication: ''

monitoring:
  # These two need the Prometheus operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Whatever your Prometheus selects by.
  labels: {}
