rankfit_test_program(c_interface
  SOURCES callbacks_test.cpp workers_test.cpp
  LINKS rankfit_c rankfit_c_handles rankfit_contract
  SUITES callbacks workers)

add_executable(test_from_c from_c.c)
target_link_libraries(test_from_c PRIVATE rankfit::rankfit)
# Linking as C++ brings in the sanitizers' runtime when the library was built with it.
set_target_properties(test_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_compile_options(test_from_c PRIVATE -pedantic)
rankfit_add_test(c_interface.from_c COMMAND test_from_c ${PROJECT_VERSION})
