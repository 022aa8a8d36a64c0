#pragma once

#include <rankfit/placement.hpp>

#include "api/documents/document.hpp"

namespace rankfit {

Document to_document(const Placement& placement);
Document to_document(const Finding& finding);

/// The plan as "json" or "yaml".
std::string render_plan_document(const Plan& plan, std::string_view format);

}  // namespace rankfit
