#!/usr/bin/env bash
# smoke.sh URL KEY: takes one event through all five services of a fresh installation, and asks for the console.
set -euo pipefail
url="$1" key="$2"

call() {
  curl --silent --show-error --fail-with-body --request "$1" "$url$2" \
    --header "authorization: Bearer $key" ${3:+--json "$3"}
}

# The executor refuses to call loopback, so the run ends as failed with nothing sent.
call PUT '/v1/workflows/smoke?publish=true' '{"name": "smoke", "trigger": {"event": "smoke"},
  "steps": [{"id": "call", "delay": {"for": "1 second"}, "http": {"url": "'"$url"'"}}]}' >/dev/null
call POST /v1/events '{"type": "smoke"}' >/dev/null
[[ "$(call GET /)" == *'<script'* ]] || { echo 'The console is not served.' >&2; exit 1; }
for _ in {1..60}; do
  [[ "$(call GET '/v1/actions?workflow=smoke')" == *egress_refused* ]] && echo 'Morrow works.' && exit 0
  sleep 1
done
echo 'The action was not attempted within a minute.' >&2
exit 1
