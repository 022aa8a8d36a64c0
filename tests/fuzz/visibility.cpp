// links: rankfit_backends
#include "backends/device_source/procfs/visibility.hpp"

#include <cstdint>
#include <cstdlib>
#include <set>

namespace {

void require_distinct_below(const std::vector<int>& gpus, std::size_t count) {
  const std::set<int> distinct(gpus.begin(), gpus.end());
  if (distinct.size() != gpus.size()) std::abort();
  for (const int gpu : gpus) {
    if (gpu < 0 || static_cast<std::size_t>(gpu) >= count) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rankfit;
  const std::string_view list(reinterpret_cast<const char*>(data), size);
  const std::vector<std::string> uuids{"GPU-ab12", "GPU-ab34", "GPU-ab34", ""};
  const std::vector<IntelTile> tiles{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  require_distinct_below(cuda_selection(list, uuids).value_or(CudaSelection{}).gpus, uuids.size());
  require_distinct_below(rocr_selection(list, uuids), uuids.size());
  require_distinct_below(hip_selection(list, uuids), uuids.size());
  require_distinct_below(level_zero_selection(list, tiles, false), tiles.size());
  require_distinct_below(level_zero_selection(list, tiles, true), tiles.size());
  return 0;
}
