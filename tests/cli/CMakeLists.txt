foreach(script IN ITEMS usage plan requests simulate limits out_of_memory)
  rankfit_add_test(cli.${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
endforeach()
# Sanitizers reserve more address space than the capped tests allow.
set_tests_properties(cli.limits cli.out_of_memory PROPERTIES LABELS capped)
rankfit_add_test(cli.frontier_in_1_gib LABELS capped
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scale.sh 9408 1048576)
rankfit_add_test(cli.million_ranks_in_8_gib LABELS capped release TIMEOUT 900
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scale.sh 125000 8388608)

if(RANKFIT_WITH_HWLOC)
  rankfit_add_test(cli.large_node LABELS capped COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/large_node.sh)
  foreach(kind IN ITEMS picks plans sets mixed links nics ppr)
    rankfit_add_test(judge.${kind} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/judge.sh ${kind} LABELS corpus)
  endforeach()
  rankfit_add_test(judge.cases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh LABELS corpus)
  rankfit_add_test(judge.hardware_faults LABELS corpus
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh hardware)
  rankfit_add_test(judge.allocation_faults LABELS corpus
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh allocation)
  rankfit_add_test(judge.traffic_faults LABELS corpus
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh traffic)
  rankfit_add_test(cli.site_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/site_files.sh LABELS corpus)
endif()

rankfit_add_subfolders()
