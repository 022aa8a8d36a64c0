rankfit_test_program(matching SOURCES boost_test.cpp matcher_test.cpp LINKS rankfit_fakes
  SUITES boost_graph matcher)
set(max_flow _ZN7rankfit8max_flowEiSt4spanIKNS_8FlowEdgeELm18446744073709551615EEii)
target_compile_definitions(test_matching PRIVATE MAX_FLOW_SYMBOL="${max_flow}")
target_link_options(test_matching PRIVATE LINKER:--wrap=${max_flow})
