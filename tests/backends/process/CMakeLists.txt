rankfit_test_program(process
  SOURCES apply_test.cpp process_test.cpp
  LINKS rankfit_api rankfit_fakes Threads::Threads
  SUITES applying binder process)

find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  add_executable(openmp_rank openmp_rank.cpp)
  target_link_libraries(openmp_rank PRIVATE rankfit_api OpenMP::OpenMP_CXX)
  rankfit_add_test(process.openmp
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/openmp.sh $<TARGET_FILE:openmp_rank>)
endif()
