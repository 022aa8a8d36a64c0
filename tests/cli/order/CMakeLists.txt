include(${PROJECT_SOURCE_DIR}/tests/rigs/mpi/Mpis.cmake)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

rankfit_add_test(cli.order COMMAND ${here}/command.sh)
rankfit_add_test(cli.order_nodes COMMAND ${here}/nodes.sh)
rankfit_add_test(order.ibsim COMMAND ${PROJECT_SOURCE_DIR}/tests/rigs/loopback.sh ${here}/ibsim.sh)
rankfit_add_test(judge.mesh COMMAND ${here}/judge_mesh.sh LABELS corpus)
rankfit_add_test(judge.network_faults COMMAND ${here}/../cases.sh networks LABELS corpus)
rankfit_add_test(judge.order COMMAND ${here}/judge.sh normal LABELS corpus TIMEOUT 900)
rankfit_add_test(judge.order_high COMMAND ${here}/judge.sh high LABELS corpus release TIMEOUT 3600)

foreach(mpi IN LISTS RANKFIT_MPIS)
  rankfit_add_test(order.${mpi}.launcher LABELS mpi COMMAND ${here}/launchers.sh ${mpi})
endforeach()
rankfit_add_test(order.slurm.launcher LABELS slurm
  COMMAND env SLURM_RIG_NODES=3 ${PROJECT_SOURCE_DIR}/tests/rigs/slurm/run.sh ${here}/launchers.sh slurm)
