#include <iostream>
#include <rankfit/place.hpp>
#include <rankfit/testing/cluster.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

int main() {
  using namespace rankfit;
  const Topology node = testing::preset("frontier");
  testing::Cluster({8}).run([&](Communicator& job) {
    const Placement mine =
        place(job, testing::FakeTopologySource(node), testing::FakeDeviceSource(node),
              {.cpu_policy = CpuPolicy::divide});
    std::cout << "rank " << mine.rank << ": CPUs " << to_string(mine.cpus) << ", GPU "
              << mine.gpus.at(0).ordinal << ", " << to_string(mine.gpus.at(0).distance) << '\n';
  });
}
