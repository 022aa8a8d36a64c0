# For rattler-build, with conda-forge as the channel; see docs/install.md.
package:
  name: rankfit
  version: 0.3.0

source:
  path: ../..

build:
  number: 0
  string: ${{ mpi }}_${{ hash }}_0
  skip: not linux
  script:
    - cmake --preset release $CMAKE_ARGS -DRANKFIT_STANDALONE=OFF
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.22
    - ninja
    - pkg-config
  host:
    - ${{ mpi }}
    - cereal
    - cli11
    - fmt
    - libboost-devel
    - libgomp
    - libhwloc >=2.4,<3
    - libxml2-devel # hwloc.pc requires it
    - nlohmann_json
    - pugixml
    - yaml-cpp
  run:
    - cereal # for <rankfit/collectives.hpp>

tests:
  - package_contents:
      bin: [rankfit]
      include: [rankfit/mpi.hpp, rankfit/rankfit.h]
      lib: [rankfit, rankfit_mpi, rankfit_testing]
  - script:
      - rankfit plan --topology preset:frontier
      - rankfit topo --topology "synthetic:package:2 core:4 pu:1"
      - rankfit run -- true
      - rankfit record -- true 2>&1 | grep "never called the MPI_Init"

about:
  summary: Gives each rank of a parallel job its cores, memory, GPU and NIC
