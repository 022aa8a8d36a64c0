# Tests spend their time compiling, not running.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

add_library(rankfit_test_main OBJECT support/main.cpp)
add_library(rankfit_test_support STATIC support/support.cpp)
target_link_libraries(rankfit_test_support PUBLIC rankfit_base fmt::fmt Boost::unit_test_framework)
target_link_libraries(rankfit_test_main PUBLIC rankfit_test_support)

# Registers a command as a test. It finds the corpus and the command in its environment, and exits
# with 77 to be reported as skipped. A guest that it boots has the same time limit as the test.
function(rankfit_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT" "COMMAND;LABELS")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  math(EXPR timeout "${arg_TIMEOUT} * ${RANKFIT_TIMEOUT_FACTOR}")
  set(environment RANKFIT_CORPUS=${RANKFIT_CORPUS} RANKFIT=$<TARGET_FILE:rankfit_command>
    RANKFIT_SOURCE=${PROJECT_SOURCE_DIR} GUEST_TIMEOUT=${timeout})
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES
    LABELS "${arg_LABELS}" TIMEOUT ${timeout} SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

# Builds the Boost.Test program test_<name>, and registers each of its SUITES as a test.
function(rankfit_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS;SUITES;LABELS")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE rankfit_test_main ${arg_LINKS})
  rankfit_link_to_helpers()
  foreach(suite IN LISTS arg_SUITES)
    rankfit_add_test(${name}.${suite} COMMAND test_${name} --run_test=${suite} LABELS ${arg_LABELS})
  endforeach()
  # Catches a suite that is missing from SUITES.
  list(JOIN arg_SUITES "," listed)
  rankfit_add_test(${name}.all_suites_listed LABELS ${arg_LABELS}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/support/suites_listed.sh $<TARGET_FILE:test_${name}> "${listed}")
endfunction()

rankfit_add_subfolders()
