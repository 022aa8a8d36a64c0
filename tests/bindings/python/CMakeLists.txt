include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)
if(RANKFIT_MPIS)
  list(GET RANKFIT_MPIS 0 mpi)
  add_executable(same_settings programs/same_settings.cpp)
  target_link_libraries(same_settings PRIVATE rankfit_mpi_${mpi} nlohmann_json::nlohmann_json)
  set(with_mpi SAME_SETTINGS=$<TARGET_FILE:same_settings> SAME_SETTINGS_MPI=${mpi})
endif()

set(pytest env ${with_mpi} BUILD=${PROJECT_BINARY_DIR} DRIVER=$<TARGET_FILE_DIR:stand_in_cuda>
  ${CMAKE_CURRENT_SOURCE_DIR}/pytest.sh)

rankfit_add_test(python.package COMMAND ${pytest} -m "not wheel and not guest and not source")
rankfit_add_test(python.wheel LABELS mpi release TIMEOUT 900 COMMAND ${pytest} -m wheel)
rankfit_add_test(vm.python LABELS vm release TIMEOUT 900 COMMAND ${pytest} -m guest)
rankfit_add_test(python.from_source LABELS release TIMEOUT 3600 COMMAND ${pytest} -m source)
