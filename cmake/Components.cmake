set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Option structs are filled by designated initialisers that leave the rest at their defaults.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
# In a unity build GCC takes each source for a header.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
# Clang 19 blames callers of stable_sort for a deprecated call inside libstdc++ 12.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>)
if(RANKFIT_WERROR)
  add_compile_options(-Werror)
endif()

# The static library rankfit_<name>, made of the sources under FOLDERS (by default this one) whose
# paths do not match EXCEPT. Each folder's include/ holds the public headers; private ones are
# included by their path from the project's root.
function(rankfit_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "FOLDERS;PUBLIC;PRIVATE")
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS .)
  endif()
  set(includes "")
  foreach(folder IN ITEMS . ${arg_FOLDERS})
    get_filename_component(folder ${folder}/include ABSOLUTE)
    if(EXISTS ${folder} AND NOT folder IN_LIST includes)
      list(APPEND includes ${folder})
    endif()
  endforeach()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_FOLDERS})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  add_library(rankfit_${name} STATIC ${sources})
  target_include_directories(rankfit_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${includes})
  set_target_properties(rankfit_${name} PROPERTIES RANKFIT_PUBLIC_HEADERS "${includes}")
  target_link_libraries(rankfit_${name} PUBLIC ${arg_PUBLIC} PRIVATE fmt::fmt ${arg_PRIVATE})
  # The linker can then drop unused functions and reorder the rest.
  target_compile_options(rankfit_${name} PRIVATE -ffunction-sections -fdata-sections)

  # A unity build compiles the sources of each subfolder together.
  set_target_properties(rankfit_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    set(group ${name})
    if(source MATCHES "^([a-z_]+)/")
      set(group ${name}_${CMAKE_MATCH_1})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Lets the programs of this build folder find the helper programs, as the command does.
function(rankfit_link_to_helpers)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/libexec ${CMAKE_CURRENT_BINARY_DIR}/libexec SYMBOLIC)
endfunction()

# Adds each subfolder that has a CMakeLists.txt, so that a new suite or benchmark is one new folder.
function(rankfit_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()
