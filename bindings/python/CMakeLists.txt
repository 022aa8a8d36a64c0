# The target rankfit_python leaves what the wheel holds in the build folder: the package in
# python/rankfit and the command in python/bin. It links the same objects as the ordinary targets.
set(stage ${PROJECT_BINARY_DIR}/python)

if(RANKFIT_BUILD_TESTS OR RANKFIT_BUILD_BENCHMARKS)
  set(in_all ALL)
endif()
add_custom_target(rankfit_python ${in_all})

add_library(rankfit_python_library MODULE EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:rankfit_c> $<TARGET_OBJECTS:rankfit_c_handles>)
set_target_properties(rankfit_python_library PROPERTIES OUTPUT_NAME rankfit
  LIBRARY_OUTPUT_DIRECTORY ${stage}/rankfit/lib LINK_DEPENDS ${package_templates}/c_exports.map)
target_link_options(rankfit_python_library PRIVATE
  LINKER:--version-script=${package_templates}/c_exports.map LINKER:--exclude-libs=ALL)
target_link_options(rankfit_python_library PRIVATE $<$<CONFIG:Release>:-s>)
rankfit_link_standalone(rankfit_python_library rankfit_c)
add_dependencies(rankfit_python rankfit_python_library)

# Copies the program into that folder of the wheel, without its symbols.
function(rankfit_python_program program folder)
  get_target_property(name ${program} OUTPUT_NAME)
  set(copy ${stage}/${folder}/${name})
  file(MAKE_DIRECTORY ${stage}/${folder})
  add_custom_command(OUTPUT ${copy} DEPENDS ${program}
    COMMAND ${CMAKE_STRIP} -o ${copy} $<TARGET_FILE:${program}>)
  target_sources(rankfit_python PRIVATE ${copy})
endfunction()

rankfit_python_program(rankfit_command bin)
rankfit_python_program(rankfit_gpu_query rankfit/libexec/rankfit)
if(TARGET rankfit_hwloc_helper)
  rankfit_python_program(rankfit_hwloc_helper rankfit/libexec/rankfit)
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
