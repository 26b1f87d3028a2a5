# Shared by local-slurm and local-slurmdbd, which set $dir.

die() { echo "${0##*/}: $*" >&2; exit 1; }

wait_for() { # wait_for SECONDS COMMAND...
  local deadline=$((SECONDS + $1)); shift
  until "$@"; do ((SECONDS < deadline)) || return 1; sleep 0.2; done
}

pid_of() { cat "$dir/$1.pid" 2>/dev/null || true; }
# True if PID is alive and was started for this DIR (a pid file can be stale).
alive() { [[ -n $1 ]] && grep -qsaF "$dir/" "/proc/$1/cmdline"; }
gone() { ! alive "$1"; }

start_munge() {
  [[ -f $dir/munge.key ]] || mungekey --create --keyfile="$dir/munge.key"
  munged --force --socket="$dir/munge.sock" --key-file="$dir/munge.key" \
    --pid-file="$dir/munged.pid" --log-file="$dir/munged.log" --seed-file="$dir/munged.seed" >&2
}

stop_daemons() {
  for daemon in "$@"; do
    pid=$(pid_of "$daemon")
    alive "$pid" || continue
    kill "$pid"
    wait_for 30 gone "$pid" || die "$daemon did not stop"
  done
}
