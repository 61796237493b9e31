# Prometheus alert rules for a scrape job named site-portal. See docs/monitoring.md.
groups:
  - name: site-portal
    rules:
      - alert: PortalDown
        expr: up{job="site-portal"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gives no metrics: its web server or database is down, or the token has expired."
      - alert: PortalBrokerDown
        expr: portal_broker_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Redis does not answer. Edits are saved, and published once it is back."
      - alert: PortalWorkerDown
        expr: portal_worker_up == 0 unless on (instance) portal_broker_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.queue }} queue has no worker, or beat has stopped."
      - alert: PortalQueueBehind
        expr: portal_queue_wait_seconds{queue!="ingest"} > 120 or portal_queue_wait_seconds > 2 * 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A run has waited {{ $value | humanizeDuration }} in the {{ $labels.queue }} queue."
      - alert: PortalQueueDeep
        expr: portal_queue_depth > 100
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} runs wait in the {{ $labels.queue }} queue. It needs more processes."
      - alert: PortalTaskFailing
        expr: portal_task_failures > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.task }} fails. Its runs in the admin say why."
      - alert: PortalCrrStale
        expr: portal_crr_stale == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The CRR document of {{ $labels.site }} is out of date."
      - alert: PortalSourceSilent
        expr: time() - portal_source_job_timestamp_seconds > 24 * 3600
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The log source {{ $labels.source }} of {{ $labels.site }} has given no job for a day."
      - alert: PortalOutboxWaiting
        expr: time() - portal_outbox_oldest_timestamp_seconds > 24 * 3600
        labels: {severity: warning}
        annotations:
          summary: "APEL messages of {{ $labels.site }} have waited {{ $value | humanizeDuration }}."
      - alert: PortalPollStale
        expr: time() - portal_poll_success_timestamp_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.cloud "The HTCondor pool" }} of {{ $labels.group }} has had no good poll for 10 minutes.'
      - alert: PortalBootsFailing
        expr: portal_cloud_boot_failures >= 3
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Boots on {{ $labels.cloud }} of {{ $labels.group }} fail. The cloud's page has its message."
      - alert: PortalCloudPaused
        expr: portal_cloud_paused == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.cloud }} of {{ $labels.group }} is paused, since its VMs never join the pool."
      - alert: PortalMetricsFailing
        expr: portal_metrics_failed > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.part }} metrics cannot be read, so their alerts cannot fire. The portal's log says why."
      - alert: PortalSeriousFinding
        expr: portal_findings{severity="serious"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.owner }} has a serious finding, {{ $labels.rule }}. The dashboard says how to mend it."
