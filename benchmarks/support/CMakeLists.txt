rankfit_component(timings SOURCES timings.cpp PUBLIC benchmark::benchmark)
