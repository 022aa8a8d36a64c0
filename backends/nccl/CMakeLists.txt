rankfit_component(nccl SOURCES nccl.cpp PUBLIC rankfit_topology rankfit_xml PRIVATE rankfit_hardware)
