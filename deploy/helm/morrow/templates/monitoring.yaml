{{- with .Values.monitoring }}
{{- $labels := merge (include "morrow.labels" $ | fromYaml) .labels }}
{{- if .serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "morrow.name" $ }}
  labels: {{ toJson $labels }}
spec:
  # The alerts and the dashboard select job="morrow".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "morrow.selector" $ | nindent 6 }}
  endpoints:
    - { port: http, path: /metrics, interval: 15s }
{{- end }}
{{- if .alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "morrow.name" $ }}
  labels: {{ toJson $labels }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "morrow.name" $ }}-dashboard
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  morrow.json: |
    {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
