# Lets one build test against both MPIs, where Debian has installed them side by side. After
# include(), RANKFIT_MPIS lists those found (openmpi, mpich), and for each NAME there are
#   rankfit_rig_NAME   that MPI's headers and library, in place of MPI::MPI_CXX
#   rankfit_mpi_NAME   rankfit_mpi built against it
# Run a program with: ${RANKFIT_MPI_RIG} NAME 3,2,1 PROGRAM

set(RANKFIT_MPI_RIG ${CMAKE_CURRENT_LIST_DIR}/run.sh)
set(RANKFIT_MPIS "")
if(NOT RANKFIT_WITH_MPI)
  return()
endif()

# The flags that a compiler wrapper adds and whose letter matches the pattern.
function(rankfit_wrapper_flags wrapper letter result)
  execute_process(COMMAND ${wrapper} -show OUTPUT_VARIABLE shown COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${shown}")
  list(FILTER flags INCLUDE REGEX "^-${letter}")
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(rankfit_import_mpi name wrapper)
  rankfit_wrapper_flags(${wrapper} I includes)
  rankfit_wrapper_flags(${wrapper} "[Ll]" links)
  list(TRANSFORM includes REPLACE "^-I" "")
  add_library(rankfit_rig_${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(rankfit_rig_${name} INTERFACE ${includes})
  target_link_libraries(rankfit_rig_${name} INTERFACE ${links})
  target_compile_definitions(rankfit_rig_${name} INTERFACE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
endfunction()

# Builds the component rankfit_<component> again as rankfit_<component>_<name>, against that MPI.
function(rankfit_rebuild_for_mpi component name)
  set(original rankfit_${component})
  set(copy ${original}_${name})
  file(REAL_PATH ${MPI_C_COMPILER} default_wrapper)
  file(REAL_PATH ${RANKFIT_MPICC_${name}} wrapper)
  if(wrapper STREQUAL default_wrapper)
    add_library(${copy} ALIAS ${original})
    return()
  endif()
  foreach(property SOURCES SOURCE_DIR INCLUDE_DIRECTORIES LINK_LIBRARIES)
    get_target_property(${property} ${original} ${property})
  endforeach()
  list(TRANSFORM SOURCES PREPEND ${SOURCE_DIR}/)
  list(TRANSFORM LINK_LIBRARIES REPLACE "^MPI::MPI_C.*" rankfit_rig_${name})
  add_library(${copy} STATIC ${SOURCES})
  target_include_directories(${copy} PUBLIC ${INCLUDE_DIRECTORIES})
  target_link_libraries(${copy} PUBLIC ${LINK_LIBRARIES})
  set_target_properties(${copy} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

get_filename_component(mpi_programs ${MPI_C_COMPILER} DIRECTORY)
foreach(mpi openmpi mpich)
  find_program(RANKFIT_MPICC_${mpi} mpicc.${mpi} PATHS ${mpi_programs} NO_DEFAULT_PATH)
  if(NOT RANKFIT_MPICC_${mpi})
    continue()
  endif()
  list(APPEND RANKFIT_MPIS ${mpi})
  if(NOT TARGET rankfit_rig_${mpi})
    rankfit_import_mpi(${mpi} ${RANKFIT_MPICC_${mpi}})
    rankfit_rebuild_for_mpi(mpi ${mpi})
  endif()
endforeach()
