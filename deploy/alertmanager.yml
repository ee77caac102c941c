global:
  smtp_smarthost: smtp.example.org:587
  smtp_from: census@example.org
  smtp_auth_username: census@example.org
  smtp_auth_password: PASSWORD

route:
  receiver: operator
  group_by: [alertname]
  repeat_interval: 24h

receivers:
  - name: operator
    email_configs:
      - to: census@example.org
        send_resolved: true
