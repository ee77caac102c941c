global:
  scrape_interval: 30s

rule_files:
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  - job_name: skillcensus
    static_configs:
      - targets: ["127.0.0.1:9464"]
