# These libraries are loaded into users' programs. So they use none of the project's other
# libraries, and no sanitizer. Their names have the version, because they share a table of calls.
set(recorder_stem rankfit-record-${PROJECT_VERSION})

function(rankfit_module_for_programs target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.cpp)
  add_library(${target} MODULE ${sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE Boost::headers Threads::Threads)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES PREFIX "" SKIP_BUILD_RPATH ON)
endfunction()

# The recorder as `target`, with the headers of the target `mpi`, but without its library.
function(rankfit_recorder_for target mpi)
  rankfit_module_for_programs(${target} mpi)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mpi/exports.map)
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:${mpi},INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  if(RANKFIT_CAN_STAND_ALONE) # the program may bring an older libstdc++
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--gc-sections)
  endif()
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

# It needs only the C runtime, so that a program still loads the libstdc++ of its own choice.
# libstdc++'s assertions call into it, and GCC 15 turns them on in an unoptimised build.
rankfit_module_for_programs(rankfit_preload preload)
target_compile_options(rankfit_preload PRIVATE -fno-exceptions -funwind-tables
  -U_GLIBCXX_ASSERTIONS -D_GLIBCXX_NO_ASSERTIONS)
target_compile_definitions(rankfit_preload PRIVATE RANKFIT_RECORDER_STEM="${recorder_stem}")
target_link_libraries(rankfit_preload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(rankfit_preload PROPERTIES OUTPUT_NAME rankfit-preload-${PROJECT_VERSION})

rankfit_recorder_for(rankfit_recorder MPI::MPI_CXX)
string(JOIN - name ${recorder_stem} ${RANKFIT_MPI_NAME})
set_target_properties(rankfit_recorder PROPERTIES OUTPUT_NAME ${name})

add_dependencies(rankfit_recorder rankfit_preload)

set(modules rankfit_preload rankfit_recorder)
set_target_properties(${modules} PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/rankfit)
install(TARGETS ${modules} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit)
# This adds the recorder alone to an installation that was made with another MPI.
install(TARGETS ${modules} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rankfit
        COMPONENT recorder EXCLUDE_FROM_ALL)
