#!/bin/sh
# Starts Caddy for THREEFALL_URL. Inside its container it always listens on ports 80 and 443,
# whichever port the public address has.
set -eu

address=$(printf %s "${THREEFALL_URL:-}" | tr -d ' ' | tr '[:upper:]' '[:lower:]')
case "$address" in
https://*)
  HTTPS_SITE=$(printf %s "$address" | sed -E 's#\.?(:[0-9]*)?/*$##')
  export HTTPS_SITE HTTPS_HOST="${HTTPS_SITE#https://}"
  ;;
esac
exec caddy run --config "$(dirname "$0")/Caddyfile" --adapter caddyfile
