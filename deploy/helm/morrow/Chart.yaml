apiVersion: v2
name: morrow
description: The five services of Morrow, on your Kafka and Postgres
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.30.0-0'
