# Push the image to your registry, set it and KNOLL_PUBLIC_URL below, and point an Ingress at the
# Service. World files go in a ConfigMap named knoll-worlds, and edits to it need no restart.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: knoll
spec:
  selector:
    matchLabels: {app: knoll}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: knoll}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      # Service links would set KNOLL_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 20
      containers:
        - name: knoll
          image: registry.example.com/knoll:0.2.0
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: KNOLL_PUBLIC_URL, value: "https://terrain.example.com"}
            - {name: KNOLL_CACHE_MB, value: "512"}
            # Keep serving while the endpoints learn that this pod is leaving.
            - {name: KNOLL_DRAIN_DELAY_SECONDS, value: "5"}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            # Enough for the caches and two render threads; docs/operations.md has the sum.
            limits: {cpu: "2", memory: 1792Mi}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: worlds, mountPath: /worlds, readOnly: true}
      volumes:
        - name: worlds
          configMap: {name: knoll-worlds, optional: true}
---
apiVersion: v1
kind: Service
metadata:
  name: knoll
spec:
  selector: {app: knoll}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: knoll
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: knoll}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
