groups:
  - name: skillcensus
    rules:
      - alert: CensusServerDown
        expr: up{job="skillcensus"} == 0 or absent(up{job="skillcensus"})
        for: 5m
        annotations:
          summary: The server does not answer. See journalctl -u skillcensus.
      - alert: CensusDatabaseDown
        expr: skillcensus_database_up == 0
        for: 5m
        annotations:
          summary: The server cannot reach its database.
      - alert: CensusWorkStranded
        expr: skillcensus_work_stranded == 1
        for: 15m
        annotations:
          summary: Work is waiting, and no worker is running.
      - alert: CensusWeekMissed
        expr: >
          time() - skillcensus_list_last_success_timestamp_seconds > 8 * 86400
          and time() - skillcensus_list_scheduled_since_timestamp_seconds > 8 * 86400
        annotations:
          summary: No scan of this list has completed for eight days.
      - alert: CensusScanHeld
        expr: skillcensus_list_scan_state{state="held"} == 1
        annotations:
          summary: A scan is held. See skillcensus scans.
      - alert: CensusScanPaused
        expr: avg_over_time(skillcensus_list_scan_state{state="paused"}[3h]) > 0.5
        for: 30m
        annotations:
          summary: A scan keeps pausing. See skillcensus scans.
      - alert: CensusListNotRefreshed
        expr: skillcensus_list_refresh_failing == 1
        annotations:
          summary: This list keeps its old members. See skillcensus lists.
      - alert: CensusBackupMissed
        expr: time() - skillcensus_last_backup_timestamp_seconds > 2 * 86400
        for: 1h
        annotations:
          summary: No backup has succeeded for two days. See journalctl -u skillcensus-backup.
      - alert: CensusProxyHidesReaders
        expr: increase(skillcensus_http_unattributed_requests_total[1h]) > 100
        annotations:
          summary: Readers share one rate limit. Check X-Forwarded-For and --trusted-proxy.
