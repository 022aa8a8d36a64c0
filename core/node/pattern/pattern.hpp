#pragma once

#include <optional>
#include <rankfit/options.hpp>
#include <string_view>
#include <vector>

#include "core/node/rank_list.hpp"

namespace rankfit {

/// From `node` to `hwthread`, in their usual order of nesting.
enum class Level { node, socket, numa, l3cache, l2cache, l1cache, core, hwthread, gpu, slot, none };

std::string_view to_string(Level level);

/// "ppr:N:LEVEL[,N:LEVEL...][:PE=n]", or "LEVEL[:PE=n]".
struct Pattern {
  struct Limit {
    int ranks = 0;
    Level level = Level::node;
  };
  std::vector<Limit> limits;  ///< empty for the automatic plan
  std::optional<int> pe;
  bool round_robin = false;  ///< there is one level and no limit: ranks go to its objects in turn
};

/// The options map-by, rank-by and bind-to, checked against one another and the other options.
struct Mapping {
  Pattern pattern;
  Level rank_by = Level::slot;
  std::optional<Level> bind_to;
  bool oversubscribe = false;
  OptionStyle style = OptionStyle::fields;
};

Mapping parse_mapping(const PlanOptions& options);

/// Refuses numbers that no request can have.
void check_counts(const RankRequest& request, OptionStyle style);

}  // namespace rankfit
