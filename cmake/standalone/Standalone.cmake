# Links the command, its helpers and the wheel's library so that they need only the C runtime. They
# can then be copied to another machine, and `rankfit run` starts sooner. In Python, a libstdc++ that
# rankfit had loaded would also keep a framework from loading the newer one that it needs.
include(CheckCXXSourceCompiles)

find_library(RANKFIT_STATIC_PUGIXML libpugixml.a)
find_library(RANKFIT_STATIC_YAML_CPP libyaml-cpp.a)
find_library(RANKFIT_STATIC_BOOST_CONTEXT libboost_context.a)

if(RANKFIT_STANDALONE AND RANKFIT_STATIC_PUGIXML AND RANKFIT_STATIC_YAML_CPP
   AND RANKFIT_STATIC_BOOST_CONTEXT AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  set(whole_archives -Wl,--whole-archive ${RANKFIT_STATIC_PUGIXML} ${RANKFIT_STATIC_YAML_CPP}
    ${RANKFIT_STATIC_BOOST_CONTEXT} -Wl,--no-whole-archive)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/single_threaded.c flag)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared -static-libstdc++ LINKER:--exclude-libs=ALL)
  set(CMAKE_REQUIRED_LIBRARIES ${whole_archives})
  check_cxx_source_compiles("${flag}" RANKFIT_CAN_STAND_ALONE)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
  unset(CMAKE_REQUIRED_LIBRARIES)
else()
  set(RANKFIT_CAN_STAND_ALONE OFF)
endif()

if(RANKFIT_CAN_STAND_ALONE)
  add_library(rankfit_standalone OBJECT
    ${CMAKE_CURRENT_LIST_DIR}/fmt.cpp ${CMAKE_CURRENT_LIST_DIR}/single_threaded.c)
  target_link_libraries(rankfit_standalone PRIVATE fmt::fmt)
  target_compile_options(rankfit_standalone PRIVATE -O2 -w -ffunction-sections
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-inline-functions-called-once>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-inline;-Xclang;-mno-constructor-aliases>")
  set_target_properties(rankfit_standalone PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
elseif(RANKFIT_STANDALONE AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  message(STATUS "Static libstdc++, pugixml, yaml-cpp or Boost.Context is missing or unusable, so "
                 "the command and the wheel need the shared libraries that they are built against.")
endif()

# rankfit_link_standalone(TARGET COMPONENT...)
# The static libraries come first, which leaves the components' shared ones unused.
function(rankfit_link_standalone target)
  if(RANKFIT_CAN_STAND_ALONE)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:rankfit_standalone>)
    target_link_options(${target} PRIVATE
      -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)
    target_link_libraries(${target} PRIVATE ${whole_archives})
    set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
  else()
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
  target_link_libraries(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
