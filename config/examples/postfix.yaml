# Password guessing and refused mail in Postfix's log.
#   ./toplog run config/examples/postfix.log --config config/examples/postfix.yaml
name: postfix
source:
  files: [/var/log/mail.log*]
format:
  # The client comes before anything that it has written, such as a sender's address.
  regexp:
    - '^warning: [^\s\[]+\[(?P<ip>[^\]]+)\](:\d+)?: SASL (?P<mechanism>\S+) authentication failed'
    - '^NOQUEUE: reject: (?P<stage>\S+) from [^\s\[]+\[(?P<ip>[^\]]+)\](:\d+)?: (?P<reply>\d{3}) '
time:
  zone: UTC # the server's zone, if its syslog headers have none
windows: [10m]
aggregations:
  wrong_passwords:
    filter: [{prefix: {program: postfix}}, {exists: {field: mechanism}}]
    topk: {field: ip, size: 50}
  refused:
    filter: [{prefix: {program: postfix}}, {exists: {field: reply}}]
    topk: {fields: [ip, reply], size: 50}
sink:
  directory: /var/lib/toplog
