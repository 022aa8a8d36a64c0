schema: 1
defaults: {mem: local}
nodes:
  - match: {host: "nid*", gpus: 8}
    reserve: 0,8,16,24,32,40,48,56
  - match: {gpus: 4}
    cores-per-rank: 12
