foreach(script IN ITEMS usage plan requests simulate limits)
  rankfit_add_test(cli.${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
endforeach()
rankfit_add_test(cli.frontier_scale COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontier_scale.sh)
# Sanitizers reserve more address space than these two allow.
set_tests_properties(cli.limits cli.frontier_scale PROPERTIES LABELS capped)

if(RANKFIT_WITH_HWLOC)
  foreach(kind IN ITEMS picks plans sets links nics ppr)
    rankfit_add_test(judge.${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/judge.sh ${kind} LABELS corpus)
  endforeach()
  rankfit_add_test(judge.cases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh LABELS corpus)
  rankfit_add_test(cli.site_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/site_files.sh LABELS corpus)
endif()

rankfit_add_subfolders()
