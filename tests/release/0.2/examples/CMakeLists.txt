add_executable(simulated_job simulated_job.cpp)
target_link_libraries(simulated_job PRIVATE rankfit::testing)

if(TARGET rankfit::mpi)
  add_executable(pick pick.cpp)
  target_link_libraries(pick PRIVATE rankfit::mpi)
endif()
