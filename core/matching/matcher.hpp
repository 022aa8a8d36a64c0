#pragma once

#include <compare>
#include <cstdint>

#include "core/matching/problem.hpp"

namespace rankfit {

struct Matching {
  std::vector<Allotment> allotments;          ///< in the order of their groups
  std::vector<Allotment> partner_allotments;  ///< likewise, if the problem has a partner
};

/// The best matching.
Matching match(const MatchProblem& problem);

/// Gives each rank a device, or -1 if all are forbidden it, by the best matching. Class g of
/// `ranks` is group g, and ranks take devices that are alike in turn. Devices may start with
/// `loads`, and have a MatchProblem::tier.
std::vector<int> assign(const CostTable& costs, const Classes& ranks,
                        std::span<const int> loads = {}, std::span<const int> tier = {});

/// The last step of assign(): turns allotments of classes of devices, in the order of their groups,
/// into a device for each rank.
std::vector<int> deal(std::vector<Allotment> allotments, const Classes& ranks,
                      const Classes& devices);

/// Less is better, field by field.
struct MatchScore {
  std::int64_t unplaced = 0;
  std::int64_t squared_loads = 0;
  std::int64_t cost = 0;

  bool operator==(const MatchScore&) const = default;
  auto operator<=>(const MatchScore&) const = default;
};

MatchScore score(const CostTable& costs, std::span<const Allotment> allotments, int count);

}  // namespace rankfit
