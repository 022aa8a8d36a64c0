# Links the standalone command so that it loads quickly, since `rankfit run` starts every rank.
# docs/performance.md says what each step is worth.
include(CheckLinkerFlag)

# `run` calls about a fifth of the command's code. Spread over the whole file, that code would make
# the kernel map nearly every page, so the linker keeps it together.
#
# `./dev profile` writes hot_functions.txt. A line that is out of date, or that another compiler
# has no function for, matches nothing and costs only time.
function(rankfit_group_hot_functions target)
  set(list ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hot_functions.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(STRINGS ${list} functions)
  list(TRANSFORM functions REPLACE "(.+)" "*(.text.\\1*)")
  list(JOIN functions "\n" functions)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/hot_functions.ld)
  # The C runtime and yaml-cpp do not have a section for each function.
  file(CONFIGURE OUTPUT ${script} CONTENT [[
SECTIONS { .text.hot : {
*crt*.o(.text) *(.text.startup .text.startup.*) *libyaml-cpp.a:*(.text)
${functions}
} } INSERT BEFORE .text;
]])
  # Not every linker can add a script to its own.
  check_linker_flag(CXX -T${script} RANKFIT_CAN_GROUP_FUNCTIONS)
  if(RANKFIT_CAN_GROUP_FUNCTIONS)
    target_link_options(${target} PRIVATE -T${script})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()

function(rankfit_link_for_quick_start target)
  if(NOT RANKFIT_CAN_STAND_ALONE)
    return()
  endif()
  rankfit_group_hot_functions(${target})

  add_library(rankfit_delayed_libm OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/delayed_libm.cpp)
  target_compile_options(rankfit_delayed_libm PRIVATE -fno-builtin)
  target_link_libraries(${target} PRIVATE rankfit_delayed_libm ${CMAKE_DL_LIBS})

  # At a fixed address, the loader has no tables of pointers to rewrite.
  target_link_options(${target} PRIVATE $<IF:$<BOOL:${RANKFIT_PIE}>,-pie,-no-pie>)
endfunction()
