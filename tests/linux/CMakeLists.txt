rankfit_test_program(linux
  SOURCES apply_test.cpp launcher_test.cpp process_test.cpp
  LINKS rankfit_fake_binder Threads::Threads
  SUITES applying binder launchers process)

find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  add_executable(openmp_rank openmp_rank.cpp)
  target_link_libraries(openmp_rank PRIVATE rankfit_linux OpenMP::OpenMP_CXX)
  rankfit_add_test(linux.openmp
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/openmp.sh $<TARGET_FILE:openmp_rank>)
endif()
