// links: rankfit_formats rankfit_backends
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "backends/topology_source/preset/presets.hpp"
#include "formats/documents/topo_document.hpp"

namespace {

void read_document(const std::string& text) {
  using namespace rankfit;
  try {
    const Topology machine(read_topo_document(text));
    if (topo_document(machine, "json").empty()) std::abort();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
}

}  // namespace

// A whole document is hard to guess, so the input is also an edit of one: where, how many bytes to
// take out, and what to put there.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  read_document(text);
  if (size < 3) return 0;
  static const std::string whole =
      rankfit::topo_document(rankfit::presets::preset("bridged-pairs"), "json");
  const std::size_t at = (std::size_t{data[0]} << 8 | data[1]) % whole.size();
  read_document(std::string(whole).replace(at, data[2] % 32, text.substr(3)));
  return 0;
}
