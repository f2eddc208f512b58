#!/bin/sh
# Starts Caddy for THREEFALL_URL. Inside its container it always listens on port 80, and on 443 if
# it holds the certificate, whichever port the public address has.
set -eu

lower() { printf %s "$1" | tr '[:upper:]' '[:lower:]'; }

case "${THREEFALL_BEHIND_PROXY:-}" in
on | true | yes | 1) behind=on ;;
*) behind=off ;;
esac

FRONT_PROXIES=$(lower "${THREEFALL_TRUSTED_PROXIES:-}" | sed 's/none//; s/,/ /g')
if [ "$behind" = on ]; then
  FRONT_PROXIES="private_ranges $FRONT_PROXIES"
fi
export FRONT_PROXIES

address=$(lower "${THREEFALL_URL:-}" | tr -d '[:space:]')
case "$address" in
https://*)
  export PUBLIC_SCHEME=https
  if [ "$behind" != on ]; then
    HTTPS_SITE=$(printf %s "$address" | sed -E 's#^(https://[^/]*).*#\1#; s#\.?(:[0-9]*)?$##')
    export HTTPS_SITE HTTPS_HOST="${HTTPS_SITE#https://}"
  fi
  ;;
esac
exec caddy run --config "$(dirname "$0")/Caddyfile" --adapter caddyfile
