"""The optional health check and Prometheus metrics. Imported only if VOIDFARER_MONITORING_PORT is set."""
