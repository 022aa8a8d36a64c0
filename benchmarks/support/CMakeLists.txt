rankfit_component(timings PUBLIC benchmark::benchmark)
