# For `promtool test rules`. A check with no exp_alerts expects silence.
rule_files: [../../deploy/alerts.yml]
evaluation_interval: 5m

tests:
  - name: a server that stops answering
    interval: 5m
    input_series:
      - {series: 'up{job="skillcensus"}', values: 1 0 1 0 0}
    alert_rule_test:
      - {eval_time: 5m, alertname: CensusServerDown}
      - eval_time: 20m
        alertname: CensusServerDown
        exp_alerts:
          - exp_labels: {job: skillcensus}
            exp_annotations:
              summary: The server does not answer. See journalctl -u skillcensus.

  - name: a server that was never scraped
    interval: 5m
    input_series: []
    alert_rule_test:
      - eval_time: 10m
        alertname: CensusServerDown
        exp_alerts:
          - exp_labels: {job: skillcensus}
            exp_annotations:
              summary: The server does not answer. See journalctl -u skillcensus.

  - name: a database that is down, and work that nobody takes
    interval: 5m
    input_series:
      - {series: 'skillcensus_database_up', values: 1 0x5}
      - {series: 'skillcensus_work_stranded', values: 0 1x5}
    alert_rule_test:
      - {eval_time: 5m, alertname: CensusDatabaseDown}
      - eval_time: 10m
        alertname: CensusDatabaseDown
        exp_alerts:
          - exp_labels: {}
            exp_annotations:
              summary: The server cannot reach its database.
      - {eval_time: 10m, alertname: CensusWorkStranded}
      - eval_time: 25m
        alertname: CensusWorkStranded
        exp_alerts:
          - exp_labels: {}
            exp_annotations:
              summary: Work is waiting, and no worker is running.

  - name: a missed week, but not for a list that is new on the schedule
    interval: 1h
    input_series:
      - {series: 'skillcensus_list_last_success_timestamp_seconds{list="old"}', values: 0x240}
      - {series: 'skillcensus_list_scheduled_since_timestamp_seconds{list="old"}', values: 0x240}
      - {series: 'skillcensus_list_last_success_timestamp_seconds{list="new"}', values: 0x240}
      - {series: 'skillcensus_list_scheduled_since_timestamp_seconds{list="new"}', values: 604800x240}
    alert_rule_test:
      - {eval_time: 7d, alertname: CensusWeekMissed}
      - eval_time: 9d
        alertname: CensusWeekMissed
        exp_alerts:
          - exp_labels: {list: old}
            exp_annotations:
              summary: No scan of this list has completed for eight days.

  - name: scans that are held or paused, and a list that was not refreshed
    interval: 5m
    input_series:
      - {series: 'skillcensus_list_scan_state{list="a", state="held"}', values: 0 1x60}
      - {series: 'skillcensus_list_scan_state{list="b", state="paused"}', values: 1 0 1x60}
      - {series: 'skillcensus_list_refresh_failing{list="c"}', values: 0 1x60}
    alert_rule_test:
      - {eval_time: 0m, alertname: CensusScanHeld}
      - eval_time: 5m
        alertname: CensusScanHeld
        exp_alerts:
          - exp_labels: {list: a, state: held}
            exp_annotations:
              summary: A scan is held. See skillcensus scans.
      - {eval_time: 10m, alertname: CensusScanPaused}
      - eval_time: 3h
        alertname: CensusScanPaused
        exp_alerts:
          - exp_labels: {list: b, state: paused}
            exp_annotations:
              summary: A scan keeps pausing. See skillcensus scans.
      - {eval_time: 0m, alertname: CensusListNotRefreshed}
      - eval_time: 5m
        alertname: CensusListNotRefreshed
        exp_alerts:
          - exp_labels: {list: c}
            exp_annotations:
              summary: This list keeps its old members. See skillcensus lists.

  - name: backups that stop, and a proxy that hides its readers
    interval: 5m
    input_series:
      - {series: 'skillcensus_last_backup_timestamp_seconds', values: 0x900}
      - {series: 'skillcensus_http_unattributed_requests_total', values: 0+1x20 100+50x20}
    alert_rule_test:
      - {eval_time: 1d, alertname: CensusBackupMissed}
      - eval_time: 3d
        alertname: CensusBackupMissed
        exp_alerts:
          - exp_labels: {}
            exp_annotations:
              summary: No backup has succeeded for two days. See journalctl -u skillcensus-backup.
      - {eval_time: 1h, alertname: CensusProxyHidesReaders}
      - eval_time: 3h
        alertname: CensusProxyHidesReaders
        exp_alerts:
          - exp_labels: {}
            exp_annotations:
              summary: Readers share one rate limit. Check X-Forwarded-For and --trusted-proxy.
