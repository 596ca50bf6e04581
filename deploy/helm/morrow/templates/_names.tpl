{{/* Leaves room for a service's name within the 63 characters of a DNS label. */}}
{{- define "morrow.name" -}}
{{ ternary .Release.Name (printf "%s-morrow" .Release.Name) (contains "morrow" .Release.Name) | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "morrow.selector" -}}
app.kubernetes.io/name: morrow
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "morrow.labels" -}}
{{ include "morrow.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The next two take (list $ component). */}}
{{- define "morrow.componentSelector" -}}
{{ include "morrow.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "morrow.metadata" -}}
name: {{ include "morrow.name" (first .) }}-{{ last . }}
labels:
  {{- include "morrow.labels" (first .) | nindent 2 }}
  app.kubernetes.io/component: {{ last . }}
{{- end }}
