# Failed logins in the log of sshd.
#   ./toplog run config/examples/sshd.log --config config/examples/sshd.yaml
name: sshd
source:
  files: [/var/log/auth.log*]
format:
  # A stranger chooses the user name, and may put "from ADDRESS" into it. So each expression
  # spans the whole message, and takes the last address.
  regexp:
    - '^(?P<event>Failed) (password|keyboard-interactive/pam) for (invalid user )?(?P<user>.*) from (?P<ip>\S+) port \d+ ssh2$'
    - '^(?P<event>Invalid) user (?P<user>.*) from (?P<ip>\S+) port \d+$'
time:
  zone: UTC # the server's zone, if its syslog headers have none
windows: [10m]
aggregations:
  wrong_passwords:
    filter: [{terms: {program: [sshd, sshd-session]}}, event=Failed]
    topk: {field: ip, size: 50}
    aggs:
      users: {cardinality: {field: user}}
  unknown_users:
    filter: [{terms: {program: [sshd, sshd-session]}}, event=Invalid]
    topk: {field: user, size: 50}
sink:
  directory: /var/lib/toplog
