rankfit_test_program(site
  SOURCES place_test.cpp prolog_test.cpp site_file_test.cpp
  LINKS rankfit_api rankfit_fakes
  SUITES site_files library_defaults prolog)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(rigs ${PROJECT_SOURCE_DIR}/tests/rigs)
set(cuda $<TARGET_FILE_DIR:stand_in_cuda>)
rankfit_add_test(site.defaults COMMAND ${here}/defaults.sh ${cuda})
rankfit_add_test(site.slurm LABELS slurm COMMAND ${rigs}/slurm/run.sh ${here}/slurm.sh ${cuda})
rankfit_add_test(site.all_nodes LABELS slurm
  COMMAND env SLURM_RIG_NODES=2 ${rigs}/slurm/run.sh ${here}/all_nodes.sh ${cuda})
rankfit_add_test(site.guest LABELS vm release TIMEOUT 900
  COMMAND ${rigs}/qemu/run.sh ${rigs}/slurm/run.sh ${here}/guest.sh ${cuda})
rankfit_add_test(site.modes LABELS slurm
  COMMAND env SLURM_RIG_NODES=2 ${rigs}/slurm/run.sh ${here}/modes.sh ${cuda})
rankfit_add_test(site.gromacs LABELS vm release TIMEOUT 1800
  COMMAND ${rigs}/qemu/run.sh ${rigs}/slurm/run.sh ${here}/gromacs.sh ${cuda})
rankfit_add_test(judge.harm LABELS corpus vm TIMEOUT 1500
  COMMAND ${here}/harm.sh ${PROJECT_BINARY_DIR})
# Started first, the longest tests do not leave a core idle at the end.
set_tests_properties(judge.harm site.guest PROPERTIES COST 1000)
