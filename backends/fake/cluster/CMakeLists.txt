rankfit_component(cluster
  SOURCES cluster.cpp faults.cpp meeting.cpp scheduler.cpp simulation.cpp stacks.cpp
  PUBLIC rankfit_transport
  PRIVATE Boost::context)
target_include_directories(rankfit_cluster PUBLIC ../include)
