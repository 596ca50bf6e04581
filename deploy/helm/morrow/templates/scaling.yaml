{{- if .Values.keda.enabled }}
{{- $brokers := regexFindAll `[^\s,]+` (.Values.keda.bootstrapServers | default .Values.settings.KAFKA_BROKERS) -1 }}
{{- range $service, $fixed := .Files.Get "files/services.yaml" | fromYaml }}
{{- $it := list $ $service }}
{{- $own := include "morrow.valuesOf" $it | fromYaml }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "morrow.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "morrow.name" $ }}-{{ $service }}
  # Never none: a wait that falls due makes no lag until a running timer announces it.
  minReplicaCount: {{ max 1 $own.replicas }}
  maxReplicaCount: {{ max $own.replicas $.Values.settings.MORROW_PARTITIONS }}
  triggers:
    {{- range $fixed.topics }}
    {{- $topic := printf "%v.%s" $.Values.settings.MORROW_TOPIC_PREFIX . }}
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $brokers | quote }}
        topic: {{ quote $topic }}
        consumerGroup: {{ quote $topic }}
        lagThreshold: {{ int $.Values.keda.lagThreshold | quote }}
        offsetResetPolicy: earliest
      {{- with $.Values.keda.authentication }}
      authenticationRef: { name: {{ quote . }} }
      {{- end }}
    {{- end }}
    {{- with without $fixed.topics "events" }}
    # Records that are not handled promptly wait in Postgres, where Kafka's lag does not show them.
    - type: postgresql
      metadata:
        connectionFromEnv: DATABASE_URL
        query: select coalesce(sum(count), 0) from messaging.inbox where topic in ('{{ join "', '" . }}')
        targetQueryValue: {{ int $.Values.keda.lagThreshold | quote }}
    {{- end }}
{{- end }}
{{- end }}
