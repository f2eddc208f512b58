# The ports that docker-compose.yml publishes, by the value of THREEFALL_BEHIND_PROXY. For any other
# value, compose's own error quotes the name that it looked for, and so names the variable.

services:
  THREEFALL_BEHIND_PROXY_is_off: &off
    ports:
      - ${THREEFALL_HTTP_PORT:-80}:80
      - ${THREEFALL_HTTPS_PORT:-443}:443

  # The host's own proxy has ports 80 and 443, and the certificate.
  THREEFALL_BEHIND_PROXY_is_on: &on
    ports:
      - ${THREEFALL_HTTP_PORT:-127.0.0.1:8000}:80

  THREEFALL_BEHIND_PROXY_is_false: *off
  THREEFALL_BEHIND_PROXY_is_no: *off
  THREEFALL_BEHIND_PROXY_is_0: *off
  THREEFALL_BEHIND_PROXY_is_true: *on
  THREEFALL_BEHIND_PROXY_is_yes: *on
  THREEFALL_BEHIND_PROXY_is_1: *on
