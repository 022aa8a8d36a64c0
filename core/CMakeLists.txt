rankfit_component(core
  SOURCES
    decide.cpp describe.cpp findings.cpp pipeline.cpp placement.cpp
    job/exports.cpp job/hostfile.cpp job/hosts.cpp job/job.cpp job/node_planner.cpp
    job/programs.cpp job/spread.cpp
    matching/flow_network.cpp matching/graph.cpp matching/matcher.cpp
    pattern/binding.cpp pattern/mapper.cpp pattern/objects.cpp pattern/pattern.cpp pattern/prune.cpp
    pick/gpu_pick.cpp pick/nic_pick.cpp pick/node_gpus.cpp
    planner/carve.cpp planner/claims.cpp planner/divide.cpp planner/hand_out.cpp planner/homes.cpp
    planner/planner.cpp planner/pool.cpp planner/regions.cpp planner/spill.cpp
  PUBLIC rankfit_topology rankfit_transport
  PRIVATE Boost::headers)
rankfit_add_subfolders()
