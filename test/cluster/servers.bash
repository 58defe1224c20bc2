# The servers for test/cluster/run. They need its private network, host name and /run.
# shellcheck shell=bash

await() {
  local _
  for _ in {1..300}; do
    "$@" >/dev/null 2>&1 && return
    sleep 0.2
  done
  echo "never came true: $*" >&2
  tail -n 20 /run/slurm/*.log /run/ssh/log >&2
  return 1
}

# Slurm's name look-ups fail unless the machine has some address other than 127.0.0.1.
start_network() {
  hostname localhost
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo
}

node_is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_slurm() {
  mkdir -p /run/munge /run/slurm/{state,spool}
  (umask 077 && head -c 128 /dev/urandom >/run/munge/key)
  munged --key-file /run/munge/key --socket /run/munge/socket --pid-file /run/munge/pid \
    --log-file /run/slurm/munge.log --seed-file /run/munge/seed

  export SLURM_CONF=/run/slurm/slurm.conf
  cat >"$SLURM_CONF" <<EOF
ClusterName=roy
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=/run/munge/socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldPidFile=/run/slurm/slurmctld.pid
SlurmdPidFile=/run/slurm/slurmd.pid
SlurmctldLogFile=/run/slurm/slurmctld.log
SlurmdLogFile=/run/slurm/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES State=UP
EOF
  slurmctld
  slurmd
  await node_is_idle
}

# The logins alpha and beta are two addresses of one server. Their own HOME keeps the
# user's start-up files out of the test.
start_sshd() {
  mkdir -p /run/sshd /run/ssh /run/parallel
  ssh-keygen -q -t ed25519 -N '' -f /run/ssh/host_key
  ssh-keygen -q -t ed25519 -N '' -f /run/ssh/user_key
  cat >/run/ssh/sshd_config <<EOF
ListenAddress 127.0.0.1:2222
ListenAddress 127.0.0.2:2222
HostKey /run/ssh/host_key
AuthorizedKeysFile /run/ssh/user_key.pub
AuthenticationMethods publickey
PermitRootLogin prohibit-password
PidFile /run/ssh/pid
SetEnv "PATH=$PATH" HOME=/run/ssh
EOF
  echo "server $(</run/ssh/host_key.pub)" >/run/ssh/known_hosts
  cat >/run/ssh/config <<EOF
Host alpha
  HostName 127.0.0.1
Host beta
  HostName 127.0.0.2
Host *
  Port 2222
  HostKeyAlias server
  UserKnownHostsFile /run/ssh/known_hosts
  IdentityFile /run/ssh/user_key
  IdentitiesOnly yes
  BatchMode yes
EOF
  "$(command -v sshd)" -f /run/ssh/sshd_config -E /run/ssh/log
  export PARALLEL_SSH='ssh -F /run/ssh/config' PARALLEL_HOME=/run/parallel
  await ssh -F /run/ssh/config alpha true
}
