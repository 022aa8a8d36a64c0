rankfit_component(transport
  SOURCES collectives.cpp communicator.cpp consensus.cpp frame.cpp wire.cpp
  PUBLIC rankfit_base cereal::cereal
  PRIVATE Boost::headers)
