#pragma once

#include <map>
#include <rankfit/placement.hpp>
#include <tuple>

namespace rankfit {

/// Joins the findings that say the same of different ranks or nodes.
class FindingSet {
 public:
  /// The list of ranks that `finding`'s words apply to, for the caller to add to.
  std::vector<int>& ranks_of(const Finding& finding);
  /// Adds the finding for the ranks that it names.
  void add(const Finding& finding);

  /// Warnings first, and otherwise in the order that they came.
  [[nodiscard]] std::vector<Finding> sorted() &&;

 private:
  std::vector<Finding> findings_;
  std::map<std::tuple<std::string, Severity, std::string>, std::size_t> index_;
};

/// Names for a message: "a", "a and b", "a, b, c and 5 more".
std::string abridged(const std::vector<std::string>& names);

}  // namespace rankfit
