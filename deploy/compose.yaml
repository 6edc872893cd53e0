# From the folder with study.toml and its data, into which results/ is written:
#   ECITON_TOKEN=... ECITON_USER=$(id -u):$(id -g) docker compose -f PATH/TO/compose.yaml up --scale worker=4
name: eciton

x-common: &common
  image: eciton:0.2.0
  pull_policy: never
  environment:
    ECITON_TOKEN: ${ECITON_TOKEN:?set ECITON_TOKEN to a secret}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *common
    # Only one service builds: two builds of one tag run side by side, and the second can fail.
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [coordinator, study.toml, --listen, "0.0.0.0:7420", --out, results, --wait, 10m]
    user: ${ECITON_USER:?set ECITON_USER to your user and group ids}
    volumes: ["${PWD}:/work"]
    tmpfs: [/tmp]

  worker:
    <<: *common
    depends_on: [coordinator]
    command: [worker, "http://coordinator:7420", --threads, "1", --wait, 2m]
    restart: on-failure:5
