rankfit_test_program(topo SOURCES drawing.cpp remarks.cpp SUITES drawing remarks
  LINKS rankfit_cli)
rankfit_add_test(topo.command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh)
rankfit_add_test(topo.live COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/live.sh
  $<TARGET_FILE_DIR:stand_in_nvml> $<TARGET_FILE_DIR:stand_in_cuda>)
rankfit_add_test(topo.presets_round_trip COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/round_trip.sh presets)
if(RANKFIT_WITH_HWLOC)
  rankfit_add_test(topo.corpus_round_trip LABELS corpus
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/round_trip.sh corpus)
  rankfit_add_test(topo.corpus COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/corpus.sh LABELS corpus)
  rankfit_add_test(topo.judge COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/judge.sh LABELS corpus)
endif()
