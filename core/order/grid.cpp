#include "core/order/grid.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit::order {

std::vector<int> parse_dims(std::string_view text) {
  std::string plain = to_lower(text);
  for (const char* times : {",", "*", "×"}) boost::replace_all(plain, times, "x");
  std::vector<int> dims;
  for (const std::string_view word : split(plain, 'x')) {
    const auto length = parse_integer<std::int64_t>(word);
    if (!length || *length < 1) refuse("{} is not a grid such as 32x32x16", in_quotes(text));
    if (*length > limits::ranks) refuse("the grid is past the limit of {} ranks", limits::ranks);
    dims.push_back(static_cast<int>(*length));
  }
  return dims;
}

int ranks_of(const Grid& grid) {
  const auto check_count = [&](std::size_t count, std::string_view noun) {
    if (count == 0 || count == grid.dims.size()) return;
    refuse("the grid has {} but {}", counted(grid.dims.size(), "dimension"), counted(count, noun));
  };
  check_count(grid.periods.size(), "period");
  check_count(grid.face_bytes.size(), "face size");
  std::int64_t ranks = 1;
  for (const int length : grid.dims) {
    if (length < 1) refuse("a dimension of the grid is {}, and must be at least 1", length);
    ranks *= length;
    if (ranks > limits::ranks) refuse("the grid is past the limit of {} ranks", limits::ranks);
  }
  for (const std::int64_t bytes : grid.face_bytes) {
    if (bytes < 0 || bytes >= std::int64_t{1} << 62)
      refuse("a face has {} bytes, and must have from 0 to 2^62", bytes);
  }
  return static_cast<int>(ranks);
}

Traffic traffic_of(const Grid& grid) {
  const int ranks = ranks_of(grid);
  const std::size_t axes = grid.dims.size();
  const auto long_axes = std::ranges::count_if(grid.dims, [](int length) { return length > 1; });
  if (static_cast<std::size_t>(long_axes) * ranks > 2 * most_pairs)
    refuse("the traffic is past the limit of {} pairs", most_pairs);
  std::vector<Flow> flows;
  flows.reserve(long_axes * ranks);
  int stride = 1;
  for (std::size_t turn = 0; turn < axes; ++turn) {
    const std::size_t axis = grid.column_major ? turn : axes - 1 - turn;
    const int length = grid.dims[axis];
    const bool wraps = !grid.periods.empty() && grid.periods[axis] != 0;
    const std::int64_t both_ways = 2 * (grid.face_bytes.empty() ? 1 : grid.face_bytes[axis]);
    for (int rank = 0; rank < ranks && length > 1; ++rank) {
      if (rank / stride % length + 1 < length) {
        flows.push_back({rank, rank + stride, both_ways});
      } else if (wraps) {
        flows.push_back({rank, rank - (length - 1) * stride, both_ways});
      }
    }
    stride *= length;
  }
  return {ranks, flows};
}

}  // namespace rankfit::order
