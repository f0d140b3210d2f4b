# docker compose up experiment   the paper's study on OMNeT++, Veins and INET, into ./results
# docker compose up quick        the same study on the embedded engine, with no OMNeT++
# docker compose up qtenv        one run in Qtenv, shown in a browser
# docker compose run --rm experiment ARGUMENTS   any `pqv2x run`
# docs/veins.md has the rest.

x-build: &build
  context: .
  dockerfile: docker/Dockerfile
  args:
    BASE_IMAGE: ${PQV2X_BASE_IMAGE:-debian:12.11-slim}
    OMNETPP_IMAGE: ${PQV2X_OMNETPP_IMAGE:-}
    OMNETPP_PREFIX: ${PQV2X_OMNETPP_IMAGE_PREFIX:-}

x-confined: &confined
  pull_policy: never
  read_only: true
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-runner: &runner
  <<: *confined
  entrypoint: [tini, --, /opt/pqv2x/venv/bin/python, /opt/pqv2x/docker/start.py, run]
  # start.py changes to the owner of /work before anything else, so that results are theirs.
  user: "0:0"
  cap_add: [SETUID, SETGID, KILL]
  stop_grace_period: 20s

x-on-omnetpp: &on-omnetpp
  <<: *runner
  build:
    <<: *build
    target: omnetpp
  volumes:
    - ${PQV2X_WORK:-.}:/work
    - service-code:/run/pqv2x:ro
  networks: [default, private]
  depends_on:
    crypto:
      condition: service_healthy

services:
  crypto:
    <<: *confined
    image: pqv2x-crypto:${PQV2X_TAG:-latest}
    build:
      <<: *build
      target: embedded
    entrypoint: [tini, --, /opt/pqv2x/venv/bin/python, /opt/pqv2x/docker/start.py, serve]
    command: [--listen, "tcp://0.0.0.0:5890", --no-keys, --max-sessions, "1024"]
    volumes:
      - service-code:/run/pqv2x
    networks: [private]
    healthcheck:
      test: [CMD, pqv2x, doctor, --service, "tcp://127.0.0.1:5890"]
      interval: 10s
      timeout: 20s
      start_period: 60s

  experiment:
    <<: *on-omnetpp
    image: pqv2x-experiment:${PQV2X_TAG:-latest}
    command: ${PQV2X_RUN:-paper-omnetpp}
    environment:
      PQV2X_SERVICE: tcp://crypto:5890

  qtenv:
    <<: *on-omnetpp
    image: pqv2x-qtenv:${PQV2X_TAG:-latest}
    entrypoint: [tini, --, /opt/pqv2x/venv/bin/python, /opt/pqv2x/docker/start.py, watch]
    command: ${PQV2X_RUN:-urban --out results/qtenv}
    environment:
      PQV2X_SERVICE: tcp://crypto:5890
      PQV2X_QTENV_PORT: ${PQV2X_QTENV_PORT:-6080}
      PQV2X_VNC_PASSWORD: ${PQV2X_VNC_PASSWORD:-}
    ports:
      - 127.0.0.1:${PQV2X_QTENV_PORT:-6080}:6080
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - import urllib.request as web; web.build_opener(web.ProxyHandler({})).open("http://127.0.0.1:6080/vnc.html")
      interval: 10s
      timeout: 20s
      start_period: 60s

  quick:
    <<: *runner
    image: pqv2x-quick:${PQV2X_TAG:-latest}
    build:
      <<: *build
      target: embedded
    command: ${PQV2X_RUN:-paper}
    volumes:
      - ${PQV2X_WORK:-.}:/work

networks:
  # The service asks for no key, so it has no published port and no route out.
  private:
    internal: true

volumes:
  service-code:
