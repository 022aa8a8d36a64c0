// links: rankfit_formats
#include "formats/network/slots_file.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <rankfit/error.hpp>

#include "core/order/mapper.hpp"

// Whatever tree the text describes, the mapper keeps its promise on it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  try {
    const order::SlotTree tree(order::parse_slots({reinterpret_cast<const char*>(data), size}));
    const int ranks = tree.size();
    if (ranks > 24) return 0;
    std::vector<order::Flow> flows;
    for (std::size_t at = 0; at + 1 < std::min<std::size_t>(size, 48); ++at)
      flows.push_back(
          {static_cast<int>(at) % ranks, data[at] % ranks, std::int64_t{1} << data[at + 1] % 57});
    const order::Order result = map_ranks(order::Traffic(ranks, flows), tree);
    if (!std::ranges::is_permutation(result.slot_of, order::identity(ranks)) ||
        result.after.cost > result.before.cost ||
        result.after.worst_node_bytes > result.before.worst_node_bytes) {
      std::abort();
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) std::abort();
  }
  return 0;
}
