groups:
  - name: knoll
    rules:
      - alert: KnollDown
        expr: up{job="knoll"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: KnollShedding
        expr: rate(knoll_renders_shed_total[5m]) / rate(knoll_cache_misses_total[5m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses over 1% of renders; add replicas or CPUs."
      - alert: KnollRenderFailures
        expr: increase(knoll_render_failures_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Renders fail on {{ $labels.instance }}; its log names the requests."
      - alert: KnollSlowHits
        expr: >
          histogram_quantile(0.99, rate(knoll_request_duration_seconds_bucket{cache="hit"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Cache hits are slow on {{ $labels.instance }}; look at io_threads and the network."
      - alert: KnollBrokenWorldFile
        expr: knoll_broken_world_files > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A world file on {{ $labels.instance }} has faults; its log names them."
