rankfit_component(core PUBLIC rankfit_topology rankfit_transport PRIVATE Boost::headers)
# Boost.Graph is compiled on its own, which also lets a test watch the calls to it.
set_source_files_properties(matching/graph.cpp PROPERTIES UNITY_GROUP core_graph)
