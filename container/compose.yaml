# A contest site behind automatic TLS, with a nightly backup. See docs/container.md.
# It needs the image `spades-arena`, a tournament in site/site.toml, and DOMAIN in .env.
services:
  site:
    image: spades-arena
    container_name: spades-site
    command: arena serve /site/site.toml --host 0.0.0.0 ${SERVE_OPTIONS:---visitors 0}
    restart: always
    volumes:
      - ./site:/site:ro,z
      - results:/work
      - cache:/cache
    healthcheck:
      test: curl --silent --show-error --fail-with-body http://127.0.0.1:8000/health
      interval: 30s
      timeout: 10s
      start_period: 60s
    # Bots see this name. Under any other, the sandbox would need the right to set it.
    hostname: arena
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges
      # The sandbox needs these four, and docs/container.md explains each.
      - systempaths=unconfined
      - seccomp=./seccomp.json
      - apparmor=unconfined
      - label=disable

  proxy:
    image: spades-arena
    container_name: spades-proxy
    command: caddy reverse-proxy --from ${DOMAIN:?Name your site in .env, as DOMAIN=example.org} --to site:8000
    restart: always
    ports: ["80:80", "443:443"]
    environment:
      XDG_DATA_HOME: /certificates
    volumes:
      - certificates:/certificates
    # An ordinary user may then listen on 80 and 443, in this container's own network.
    sysctls: [net.ipv4.ip_unprivileged_port_start=80]
    cap_drop: [ALL]
    security_opt: [no-new-privileges]

  backup:
    image: spades-arena
    container_name: spades-backup
    command: nightly-backup /site/site.toml /backups ${KEEP_BACKUPS:-7}
    restart: always
    volumes:
      - ./site:/site:ro,z
      - results:/work
      - backups:/backups
    healthcheck:
      test: find /backups -name '????-??-??.tar.gz' -mmin -1500 | grep -q .
      interval: 10m
      start_period: 15m
    cap_drop: [ALL]
    security_opt: [no-new-privileges]

volumes:
  results: {name: spades-results}
  backups: {name: spades-backups}
  cache: {name: spades-cache}
  certificates: {name: spades-certificates}
