// links: rankfit_api
#include "formats/scenario/scenario.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>
#include <rankfit/load_topology.hpp>

// A whole scenario, the keys of one rank, and single values. The fuzzer is given the rest of the
// file, which is too long for it to find.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string text(reinterpret_cast<const char*>(data), size);
  std::vector<std::string> members = {text};
  for (const char* key : {"cpus", "gpus", "threads", "cores_per_rank"})
    members.push_back(fmt::format(R"("{}": {})", key, text));
  std::vector<std::string> scenarios = {text};
  for (const std::string& member : members)
    scenarios.push_back(R"({"nodes": [{"topology": "preset:dgx-1", "ranks": [{)" + member +
                        "}]}]}");

  for (const std::string& scenario : scenarios) {
    try {
      for (const ScenarioNode& node : parse_scenario(
               scenario, [](const std::string& source) { return load_topology(source); })) {
        for (const RankReport& rank : node.ranks) {
          if (rank.state.process.cpus.empty() ||
              !node.topology.cpus().includes(rank.state.process.cpus))
            std::abort();
        }
      }
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  return 0;
}
