# Everything that rankfit needs to build, without root; see docs/install.md.
name: rankfit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - cereal
  - cli11
  - fmt
  - libboost-devel
  - libhwloc >=2.4,<3
  - libxml2-devel # hwloc.pc requires it
  - nlohmann_json
  - openmpi
  - pip # with scikit-build-core, for the Python package
  - pugixml
  - scikit-build-core
  - yaml-cpp
