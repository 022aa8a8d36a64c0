#pragma once

#include <map>
#include <memory>
#include <rankfit/audit.hpp>

#include "bindings/c/placement.hpp"

namespace rankfit::c {

/// What the ranks of a plan on one host have in common.
struct PlannedHost {
  Topology topology;
  std::shared_ptr<const VisibleGpus> seen;
};

}  // namespace rankfit::c

struct RankfitPlan : rankfit::c::Handle {
  rankfit::Audit result;  ///< only an audit has scores
  bool is_audit = false;
  std::map<std::string, rankfit::c::PlannedHost> hosts;  ///< empty for an audit
  rankfit::Environment gpu_variables;
  std::vector<rankfit::OptionSetting> settings;
  std::string json;
  std::string svg;
};
