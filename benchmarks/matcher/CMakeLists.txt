find_path(LEMON_INCLUDE_DIR lemon/network_simplex.h)
find_library(LEMON_LIBRARY lemon)
if(NOT LEMON_INCLUDE_DIR OR NOT LEMON_LIBRARY)
  message(STATUS "LEMON was not found: the matcher's benchmark is left out")
  return()
endif()

# LEMON 1.3 calls allocator members that C++20 removed, so its contenders are a C++17 library.
add_library(bench_lemon STATIC lemon_flow.cpp)
set_target_properties(bench_lemon PROPERTIES CXX_STANDARD 17)
target_include_directories(bench_lemon PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(bench_lemon SYSTEM PRIVATE ${LEMON_INCLUDE_DIR})
target_link_libraries(bench_lemon PRIVATE ${LEMON_LIBRARY})

add_executable(bench_matcher contenders.cpp heap_meter.cpp main.cpp plot.cpp problem.cpp seat_matchers.cpp)
target_link_libraries(bench_matcher PRIVATE bench_lemon rankfit_core rankfit_timings Boost::headers fmt::fmt)
if(RANKFIT_BUILD_TESTS)
  rankfit_add_test(benchmarks.matchers_agree COMMAND bench_matcher --agree)
endif()
