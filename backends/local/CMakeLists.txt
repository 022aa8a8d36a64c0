rankfit_component(local
  SOURCES links.cpp local_communicator.cpp meeting.cpp reception.cpp
  PUBLIC rankfit_transport
  PRIVATE Boost::headers Threads::Threads)
