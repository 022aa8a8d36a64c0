#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "bindings/c/options.hpp"
#include "core/launch/placed_rank.hpp"

struct RankfitPlacement : rankfit::c::Handle {
  RankfitPlacement() = default;
  explicit RankfitPlacement(rankfit::PlacedRank placed)
      : rank(std::move(placed)), cpus(rank.placement.cpus.to_vector()) {
    for (const rankfit::PlacedGpu& gpu : rank.placement.gpus) gpu_ids.push_back(to_string(gpu.id));
  }

  /// Adds those that it does not have yet.
  void add_findings(const std::vector<rankfit::Finding>& findings) {
    std::vector<rankfit::Finding>& own = rank.placement.findings;
    for (const rankfit::Finding& finding : findings) {
      if (std::ranges::count(own, finding) == 0) own.push_back(finding);
    }
    json.clear();
    saved.clear();
  }

  rankfit::PlacedRank rank;
  // The rest is in the form that C reads.
  std::vector<int> cpus;
  std::vector<std::string> gpu_ids;
  std::vector<std::pair<std::string, std::optional<std::string>>> variables;
  std::string json;
  std::string saved;
};
