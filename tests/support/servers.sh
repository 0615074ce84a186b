#!/usr/bin/env bash
# Sourced, from the project's root, by the scripts that run servers on loopback. It makes the folder
# $work, and on exit removes that and stops every background job.
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
chmod 755 "$work"
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait; rm -rf "$work"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Repeats a command until it succeeds, for up to 20 seconds.
await() {
  for _ in {1..400}; do
    "$@" >/dev/null 2>&1 && return
    sleep 0.05
  done
  fail "timed out on: $*"
}

# Starts a server with the given flags, on a free port unless they name one. Sets $pid and $port.
# shellcheck disable=SC2034
start_knoll() {
  local output
  output=$(mktemp -p "$work")
  build/knoll serve --port 0 "$@" >"$output" 2>>"$work/knoll.log" &
  pid=$!
  await grep -q serving "$output"
  port=$(sed -n '1s|.*:\([0-9]*\)/.*|\1|p' "$output")
}

# Sets $port to one that nothing is using.
find_free_port() {
  start_knoll --threads 1
  kill $pid && wait $pid
}

metric() { curl -fsS "http://127.0.0.1:$port/metrics" | awk -v name="$1" '$1 == name { print $2 }'; }

# Fails unless the wrk report in the file shows requests, and only good ones.
expect_clean() {
  if grep -E 'Socket errors|Non-2xx' "$1" || ! grep -qE '^ +[1-9][0-9]* requests' "$1"; then
    fail "not every request succeeded: $(cat "$1")"
  fi
}
