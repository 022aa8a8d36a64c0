# Defaults for every node, and an entry for each kind of match.
schema: 1
defaults: {mem: local, expose: own, gpu-names: uuid, omp-threads: keep, set: [omp, ucx], timeout: 30}
nodes:
  - match: {host: ["nid[001-128]", "login*"]}
    cores-per-rank: 1
    quiet: true
  - match: {cores: 64, gpus: 8}
    reserve: 0,8,16,24,32,40,48,56
    no-smt: true
  - match: {gpus: 4}
    gpus-per-rank: 2
    nics-per-rank: all
