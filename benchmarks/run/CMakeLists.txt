add_executable(bench_run start_up.cpp)
target_link_libraries(bench_run PRIVATE benchmark::benchmark)
add_dependencies(bench_run rankfit_command)
