global:
  scrape_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: knoll
    static_configs:
      - targets: ["knoll-1:8080", "knoll-2:8080", "knoll-3:8080"]
