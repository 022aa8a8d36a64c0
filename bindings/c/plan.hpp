#pragma once

#include <optional>
#include <rankfit/audit.hpp>
#include <string>

#include "bindings/c/placement.hpp"
#include "core/job/planned_job.hpp"

struct RankfitPlan : rankfit::c::Handle {
  rankfit::PlannedJob job;               ///< for an audit, only its plan
  std::optional<rankfit::Audit> scores;  ///< of an audit, without its plan
  std::string json;
  std::string svg;
};
