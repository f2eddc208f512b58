# The ports that docker-compose.yml publishes, by the value of THREEFALL_BEHIND_PROXY.

services:
  behind-proxy-off:
    ports:
      - ${THREEFALL_HTTP_PORT:-80}:80
      - ${THREEFALL_HTTPS_PORT:-443}:443

  # The host's own proxy has ports 80 and 443, and the certificate.
  behind-proxy-on:
    ports:
      - ${THREEFALL_HTTP_PORT:-127.0.0.1:8000}:80
