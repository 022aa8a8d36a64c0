// links: rankfit_formats
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "formats/network/topology_conf.hpp"

// Slurm's topology.conf, and the hostlists in it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string text(reinterpret_cast<const char*>(data), size);
  for (const char* start :
       {"", "SwitchName=a Nodes=", "SwitchName=a Nodes=n\nSwitchName=b Switches="}) {
    try {
      const order::Network network = order::parse_topology_conf(start + text);
      if (network.switches_above(network.hosts().back()).empty()) std::abort();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  return 0;
}
