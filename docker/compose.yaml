# docker compose -f docker/compose.yaml up --build
# The viewer is at http://localhost:8080/terrain/ and Prometheus at http://localhost:9090.
# Addresses are fixed, so that nginx still finds a replica that has been recreated.
name: knoll

x-replica: &replica
  build: ..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Enough for these caches and threads; docs/operations.md has the sum.
  mem_limit: 2g
  environment:
    KNOLL_THREADS: "4"
    KNOLL_CACHE_MB: "512"
    KNOLL_TRUSTED_PROXIES: 172.30.80.10
  volumes:
    - ../config/worlds:/worlds:ro

services:
  knoll-1:
    <<: *replica
    networks: {fleet: {ipv4_address: 172.30.80.11}}
  knoll-2:
    <<: *replica
    networks: {fleet: {ipv4_address: 172.30.80.12}}
  knoll-3:
    <<: *replica
    networks: {fleet: {ipv4_address: 172.30.80.13}}

  nginx:
    image: nginx:stable
    restart: unless-stopped
    depends_on: [knoll-1, knoll-2, knoll-3]
    ports: ["8080:8080"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
    networks: {fleet: {ipv4_address: 172.30.80.10}}

  prometheus:
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yml:/etc/prometheus/alerts.yml:ro
    networks: {fleet: {ipv4_address: 172.30.80.20}}

networks:
  fleet:
    ipam:
      config:
        - subnet: 172.30.80.0/24
