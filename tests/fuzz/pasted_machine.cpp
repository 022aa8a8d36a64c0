// links: rankfit_formats
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "formats/documents/topo_document.hpp"
#include "formats/machines/pasted_machine.hpp"

namespace {

void read_paste(const std::string& text) {
  using namespace rankfit;
  std::optional<Topology> machine;
  try {
    if (auto facts = read_pasted_machine(text)) machine.emplace(std::move(*facts));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  if (!machine || machine->cpus().size() > 512) return;
  const std::string json = topo_document(*machine, "json");
  if (topo_document(Topology(read_topo_document(json)), "json") != json) std::abort();
}

}  // namespace

// The input is also the end of a table, so that its affinities and lscpu are reached at once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  read_paste(text);
  read_paste(
      "GPU0 GPU1 NIC0 CPU Affinity NUMA Affinity\nNIC0 PIX SYS X\nGPU0 X NV2 PIX 0-3,8-11 0\n"
      "GPU1 NV2 X SYS " +
      text);
  return 0;
}
