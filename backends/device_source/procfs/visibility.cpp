#include "backends/device_source/procfs/visibility.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace rankfit {
namespace {

std::vector<int> starting_with(std::string_view prefix, std::span<const std::string> uuids) {
  const std::string lower = to_lower(prefix);
  std::vector<int> matches;
  for (int gpu = 0; gpu < std::ssize(uuids); ++gpu) {
    if (to_lower(uuids[gpu]).starts_with(lower)) matches.push_back(gpu);
  }
  return matches;
}

std::optional<int> named_by_uuid(std::string_view prefix, std::span<const std::string> uuids) {
  const std::vector<int> matches = starting_with(prefix, uuids);
  return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

/// The runtimes read an index with strtol, and differ in whether text may follow it.
std::optional<int> named_by_index(std::string_view entry, std::size_t count, int base,
                                  bool text_may_follow) {
  const std::string text(entry);
  char* end = nullptr;
  const long index = std::strtol(text.c_str(), &end, base);
  if (end == text.c_str() || (*end != '\0' && !text_may_follow)) return std::nullopt;
  if (index < 0 || index >= static_cast<long>(count)) return std::nullopt;
  return static_cast<int>(index);
}

bool is_among(const std::vector<int>& gpus, int gpu) {
  return std::ranges::find(gpus, gpu) != gpus.end();
}

}  // namespace

std::optional<CudaSelection> cuda_selection(std::string_view list,
                                            std::span<const std::string> uuids) {
  CudaSelection selection;
  for (const std::string_view entry : split(list, ',')) {
    if (entry.starts_with("MIG-")) return std::nullopt;
    const bool by_index = !entry.starts_with("GPU-");
    const auto gpu = by_index ? named_by_index(entry, uuids.size(), 10, /*text_may_follow=*/true)
                              : named_by_uuid(entry, uuids);
    if (!gpu) break;
    if (!selection.gpus.empty() && by_index != selection.by_index) return std::nullopt;
    if (is_among(selection.gpus, *gpu)) return CudaSelection{};
    selection.by_index = by_index;
    selection.gpus.push_back(*gpu);
  }
  return selection;
}

std::vector<int> rocr_selection(std::string_view list, std::span<const std::string> uuids) {
  constexpr std::size_t shortest_uuid = std::string_view("GPU-0").size();
  std::vector<int> gpus;
  for (const std::string_view entry : split(list, ',')) {
    const bool by_uuid = entry.size() >= shortest_uuid && to_lower(entry).starts_with('g');
    const auto gpu = by_uuid ? named_by_uuid(entry, uuids)
                             : named_by_index(entry, uuids.size(), 0, /*text_may_follow=*/false);
    if (!gpu || is_among(gpus, *gpu)) break;
    gpus.push_back(*gpu);
  }
  return gpus;
}

std::vector<int> hip_selection(std::string_view list, std::span<const std::string> uuids) {
  std::vector<int> gpus;
  while (!list.empty()) {
    // HIP trims nothing, so " 1" and "01" are bad entries. It takes the first UUID that matches.
    const std::string_view entry = list.substr(0, list.find(','));
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
    const auto matches = [&](int gpu) {
      return entry == std::to_string(gpu) ||
             (entry.starts_with("GPU-") && uuids[gpu].starts_with(entry));
    };
    int gpu = 0;
    while (gpu < std::ssize(uuids) && !matches(gpu)) ++gpu;
    if (gpu == std::ssize(uuids)) break;
    if (!is_among(gpus, gpu)) gpus.push_back(gpu);
  }
  return gpus;
}

std::vector<int> level_zero_selection(std::string_view mask, std::span<const IntelTile> tiles,
                                      bool composite) {
  const std::vector<std::string_view> entries = split(mask, ',');
  const auto is_selected = [&](int index) {
    return std::ranges::any_of(entries, [&](std::string_view entry) {
      const std::vector<std::string_view> numbers = split(entry, '.');
      if (!composite) return numbers.size() == 1 && parse_integer(numbers[0]) == index;
      return parse_integer(numbers[0]) == tiles[index].card &&
             (numbers.size() == 1 ||
              (numbers.size() == 2 && parse_integer(numbers[1]) == tiles[index].tile));
    });
  };
  std::vector<int> selected;
  for (int index = 0; index < std::ssize(tiles); ++index) {
    if (mask.empty() || mask == "default" || is_selected(index)) selected.push_back(index);
  }
  return selected;
}

}  // namespace rankfit
