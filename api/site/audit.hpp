#pragma once

#include <rankfit/audit.hpp>

#include "api/site/site_file.hpp"

namespace rankfit {

/// Audits as if each rank had also asked for those of `defaults` that can apply. The site's
/// reserved cores are then neither reported as idle nor suggested.
Audit audit_with_defaults(const Topology& topology, const std::vector<RankState>& states,
                          const AuditOptions& options, const Defaults& defaults);

}  // namespace rankfit
