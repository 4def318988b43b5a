# A gateway and two workers on one machine, over one volume. See docs/operating.md.
x-settings: &settings
  FRESHET_MEMORY: 2G
  FRESHET_JOIN: gateway:5701,worker-1:5701,worker-2:5701
  # The bus is on this file's own network, where only these three are.
  FRESHET_NO_BUS_TLS: "true"

x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 45s
  volumes:
    - data:/data

services:
  gateway:
    <<: *node
    environment:
      <<: *settings
      FRESHET_CLUSTER_HOST: gateway
    ports:
      - 127.0.0.1:9050:9050
    healthcheck:
      test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/9050"]
      interval: 5s
      start_period: 60s

  worker-1: &worker
    <<: *node
    environment:
      <<: *settings
      FRESHET_CLUSTER_HOST: worker-1
      FRESHET_ROLE: worker
    depends_on:
      gateway:
        condition: service_healthy

  worker-2:
    <<: *worker
    environment:
      <<: *settings
      FRESHET_CLUSTER_HOST: worker-2
      FRESHET_ROLE: worker

volumes:
  data:
