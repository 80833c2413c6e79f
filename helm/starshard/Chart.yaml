apiVersion: v2
name: starshard
description: A block-based space game whose galaxy runs as a cluster
type: application
version: 0.1.0
appVersion: "0.1.0"
# For the gateways' preStop sleep.
kubeVersion: ">=1.30.0-0"
