# Links the wheel's binaries so that they need no library but the C runtime and libgcc. The C++
# runtime goes inside too: rankfit is imported first, and an old libstdc++ that it had loaded would
# keep a framework from loading the newer one that it needs.
include(CheckCXXSourceCompiles)

add_library(rankfit_standalone OBJECT EXCLUDE_FROM_ALL
  ${CMAKE_CURRENT_LIST_DIR}/fmt.cpp ${CMAKE_CURRENT_LIST_DIR}/single_threaded.c)
target_link_libraries(rankfit_standalone PRIVATE fmt::fmt)
target_compile_options(rankfit_standalone PRIVATE -O1 -fno-inline
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Xclang;-mno-constructor-aliases>")
set_target_properties(rankfit_standalone PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

find_library(RANKFIT_STATIC_PUGIXML libpugixml.a)
find_library(RANKFIT_STATIC_YAML_CPP libyaml-cpp.a)
find_library(RANKFIT_STATIC_BOOST_CONTEXT libboost_context.a)
set(whole_archives
  -Wl,--whole-archive ${RANKFIT_STATIC_PUGIXML} ${RANKFIT_STATIC_YAML_CPP} -Wl,--no-whole-archive)

if(RANKFIT_STATIC_PUGIXML AND RANKFIT_STATIC_YAML_CPP AND RANKFIT_STATIC_BOOST_CONTEXT
   AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/single_threaded.c flag)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared -static-libstdc++ LINKER:--exclude-libs=ALL)
  set(CMAKE_REQUIRED_LIBRARIES ${whole_archives})
  check_cxx_source_compiles("${flag}" RANKFIT_CAN_STAND_ALONE)
endif()
if(SKBUILD AND NOT RANKFIT_CAN_STAND_ALONE)
  message(WARNING "Static libstdc++, pugixml, yaml-cpp or Boost.Context is missing or unusable, so "
                  "this wheel needs the shared libraries that it is built against.")
endif()

# The static libraries come first, which leaves the components' shared ones unused.
function(rankfit_link_standalone target component)
  if(RANKFIT_CAN_STAND_ALONE)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:rankfit_standalone>)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--as-needed LINKER:--gc-sections)
    target_link_libraries(${target} PRIVATE ${whole_archives})
    if(component STREQUAL rankfit_cli) # only the simulator has coroutines
      target_link_libraries(${target} PRIVATE
        -Wl,--whole-archive ${RANKFIT_STATIC_BOOST_CONTEXT} -Wl,--no-whole-archive)
    endif()
    set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
  endif()
  target_link_libraries(${target} PRIVATE ${component})
  target_link_options(${target} PRIVATE $<$<CONFIG:Release>:-s>)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
