# The target rankfit_python leaves what the wheel holds in the build folder: the package in
# python/rankfit and the command in python/bin. It links the same objects as the ordinary targets.
set(stage ${PROJECT_BINARY_DIR}/python)
include(standalone/Standalone.cmake)

if(RANKFIT_BUILD_TESTS OR RANKFIT_BUILD_BENCHMARKS)
  set(in_all ALL)
endif()
add_custom_target(rankfit_python ${in_all})

add_library(rankfit_python_library MODULE EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:rankfit_c> $<TARGET_OBJECTS:rankfit_c_handles>)
set_target_properties(rankfit_python_library PROPERTIES OUTPUT_NAME rankfit
  LIBRARY_OUTPUT_DIRECTORY ${stage}/rankfit/lib LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(rankfit_python_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--exclude-libs=ALL)
rankfit_link_standalone(rankfit_python_library rankfit_c)
add_dependencies(rankfit_python rankfit_python_library)

# Builds the program `original`, whose main is linked with `component`, again in that folder.
function(rankfit_python_program original component folder)
  set(copy ${original}_standalone)
  foreach(property SOURCES SOURCE_DIR OUTPUT_NAME)
    get_target_property(${property} ${original} ${property})
  endforeach()
  list(TRANSFORM SOURCES PREPEND ${SOURCE_DIR}/)
  add_executable(${copy} EXCLUDE_FROM_ALL ${SOURCES})
  target_include_directories(${copy} SYSTEM PRIVATE ${hwloc_INCLUDE_DIRS})
  set_target_properties(${copy} PROPERTIES OUTPUT_NAME ${OUTPUT_NAME}
    RUNTIME_OUTPUT_DIRECTORY ${stage}/${folder} EXPORT_COMPILE_COMMANDS OFF)
  rankfit_link_standalone(${copy} ${component})
  add_dependencies(rankfit_python ${copy})
endfunction()

rankfit_python_program(rankfit_command rankfit_cli bin)
rankfit_python_program(rankfit_gpu_query rankfit_c rankfit/libexec/rankfit)
if(TARGET rankfit_hwloc_helper)
  rankfit_python_program(rankfit_hwloc_helper rankfit_backends rankfit/libexec/rankfit)
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rankfit/*.py rankfit/py.typed)
file(MAKE_DIRECTORY ${stage}/rankfit)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${stage}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
  set(RANKFIT_BUILD ${PROJECT_BINARY_DIR})
  include(wheel/Contents.cmake)
endif()
