// links: rankfit_backends
#include <cstdint>
#include <rankfit/error.hpp>

#include "backends/topology_source/nccl/nccl.hpp"
#include "backends/topology_source/xml.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    const auto document = rankfit::parse_xml({reinterpret_cast<const char*>(data), size});
    const rankfit::Topology machine(rankfit::read_nccl_xml(document.document_element()));
  } catch (const rankfit::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is an answer
  }
  return 0;
}
