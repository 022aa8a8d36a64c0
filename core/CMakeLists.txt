# Arm would fuse multiplications with additions, and then find other orders than x86 does.
add_compile_options(-ffp-contract=off)

rankfit_component(core PUBLIC rankfit_topology rankfit_transport PRIVATE Boost::headers)
# Boost.Graph is compiled on its own, which also lets a test watch the calls to it.
set_source_files_properties(matching/graph.cpp PROPERTIES UNITY_GROUP core_graph)
