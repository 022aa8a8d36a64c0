#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/order/traffic.hpp"

namespace rankfit::order {

/// The flows that a file's reader has found so far. Its failures are Errors of kind input.
class FlowList {
 public:
  /// `ranks` is the size of the job, if that is known.
  explicit FlowList(std::optional<int> ranks = std::nullopt) : ranks_(ranks) {}

  /// Reads a rank's number, where the first rank is `base`, and returns it counted from 0.
  int rank(std::string_view text, int base = 0);
  /// `bytes` is a decimal number, which may have a fraction or an exponent.
  void add(int from, int to, std::string_view bytes);
  [[nodiscard]] std::size_t size() const { return flows_.size(); }
  [[nodiscard]] Traffic traffic() const;

 private:
  std::optional<int> ranks_;
  int ranks_named_ = 0;
  std::vector<Flow> flows_;
  std::int64_t most_bytes_ = 0;
  bool rounded_ = false;
};

/// The decimal number that is the whole of `text`.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace rankfit::order
