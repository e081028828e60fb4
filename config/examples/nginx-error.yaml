# Clients that meet a limit, and failing upstreams, in nginx's error log.
#   ./toplog run config/examples/nginx-error.log --config config/examples/nginx-error.yaml
name: nginx-error
source:
  files: [/var/log/nginx/error.log*]
format:
  # "client:" is believed only where no quoted text comes before it, as a stranger writes those.
  # nginx does not escape a line break in a missing file's name either, so ban by this log only
  # with "log_not_found off".
  regexp:
    - '^(?P<time>\S+ \S+) \[(?P<level>\w+)\] \d+#\d+: \*\d+ limiting [^"]* by zone "(?P<zone>[^"]*)", client: (?P<ip>[^,]+),'
    - '^(?P<time>\S+ \S+) \[(?P<level>\w+)\] \d+#\d+: \*\d+ (?P<problem>[^"]*?), client: (?P<ip>[^,]+),'
    - '^(?P<time>\S+ \S+) \[(?P<level>\w+)\] \d+#\d+: (\*\d+ )?(?P<problem>[^"]*[^" ])'
time:
  zone: UTC # the server's zone
windows: [10m]
aggregations:
  limited:
    topk: {fields: [ip, zone], size: 50}
  problems:
    topk: {fields: [level, problem], size: 50}
sink:
  directory: /var/lib/toplog
