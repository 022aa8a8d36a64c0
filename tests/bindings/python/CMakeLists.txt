set(pytest env BUILD=${PROJECT_BINARY_DIR} DRIVER=$<TARGET_FILE_DIR:stand_in_cuda>
  ${CMAKE_CURRENT_SOURCE_DIR}/pytest.sh)

rankfit_add_test(python.package COMMAND ${pytest} -m "not wheel and not guest and not source")
rankfit_add_test(python.wheel LABELS mpi TIMEOUT 900 COMMAND ${pytest} -m wheel)
rankfit_add_test(vm.python LABELS vm TIMEOUT 900 COMMAND ${pytest} -m guest)
rankfit_add_test(python.from_source LABELS release TIMEOUT 3600 COMMAND ${pytest} -m source)
