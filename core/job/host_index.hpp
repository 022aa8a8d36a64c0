#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace rankfit {

/// Finds hosts by name. Letter case does not count, and one of the two names may lack its domain.
class HostIndex {
 public:
  /// Gives the host the next number from 0. Returns false, and does not, if it has one already.
  bool add(std::string_view host);
  /// Nothing for a host that is unknown, or whose short name several have.
  [[nodiscard]] std::optional<int> find(std::string_view host) const;

 private:
  std::unordered_map<std::string, int> by_name_;
  std::unordered_map<std::string, std::optional<int>> by_short_name_;
};

}  // namespace rankfit
