- topology: racks
  block:
    block_sizes: [18]
    blocks:
      - {block: rack1, nodes: "gpu[101-118]"}
      - {block: rack2, nodes: "gpu[201-213]"}
      - {block: rack3, nodes: "gpu[301-317]"}
      - {block: rack4, nodes: "gpu[401-418]"}
      - {block: rack5, nodes: "gpu[501-509]"}
