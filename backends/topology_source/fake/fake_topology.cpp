#include <rankfit/testing/sources.hpp>

namespace rankfit::testing {

FakeTopologySource::FakeTopologySource(Topology topology, const std::optional<CpuSet>& cpus)
    : topology_(std::move(topology)),
      process_{topology_.facts().name, cpus.value_or(topology_.allowed_cpus()),
               topology_.allowed_cpus()} {}

FakeTopologySource::FakeTopologySource(Topology topology, ProcessFacts process)
    : topology_(std::move(topology)), process_(std::move(process)) {}

}  // namespace rankfit::testing
