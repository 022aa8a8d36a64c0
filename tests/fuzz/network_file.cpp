// links: rankfit_formats
#include "formats/network/network_file.hpp"

#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

// Every format of a network, and the hostlists in them.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  std::string text(reinterpret_cast<const char*>(data), size);
  const order::NetworkChoices choices{.read_included = [&](std::string_view) { return text; }};
  for (const auto& [start, end] :
       {std::pair("", ""),
        {"SwitchName=a Nodes=", ""},
        {"SwitchName=a Nodes=n\nSwitchName=b Switches=", ""},
        {"BlockName=a Nodes=n\nBlockName=b Nodes=m\nBlockName=c Nodes=o\nBlockSizes=", ""},
        {"- topology: t\n  tree:\n    switches:\n    - {switch: s, nodes: n}\n    - ", ""},
        {"- topology: t\n  block:\n    blocks: [{block: b, nodes: n}]\n    ", ""},
        {"Switch 8 \"S-1\"\n[1] \"H-1\" # \"n mlx5_0\"\n", ""},
        {R"({"items": [{"metadata": {"name": "n", "labels": {"nvidia.com/gpu.clique": "a"}})",
         "}]}"}}) {
    try {
      const std::optional<order::Network> network = parse_network(start + text + end, choices);
      if (network && network->path_to(network->facts().attachments.back().host).empty())
        std::abort();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) std::abort();
    }
  }
  return 0;
}
