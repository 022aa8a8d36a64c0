add_library(rankfit_contract STATIC contract_bytes.cpp contract_failures.cpp contract_values.cpp)
target_link_libraries(rankfit_contract PUBLIC rankfit_fakes)

rankfit_test_program(transport SOURCES sweep_test.cpp LINKS rankfit_contract SUITES sweep long_sweep)
set_tests_properties(transport.long_sweep PROPERTIES LABELS release TIMEOUT 3600)
