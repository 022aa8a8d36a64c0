#pragma once

#include <rankfit/audit.hpp>
#include <span>
#include <vector>

#include "core/audit/activity.hpp"

namespace rankfit {

struct NodeAudit {
  Audit audit;
  std::vector<Placement> reference;  ///< the placement that the ranks were compared with
};

/// audit(), for ranks that may have been watched from outside.
NodeAudit audit_node(const Topology& topology, std::span<const RankState> ranks,
                     const AuditOptions& options, const NodeActivity* activity);

}  // namespace rankfit
