#pragma once

#include <rankfit/audit.hpp>

#include "formats/documents/document.hpp"

namespace rankfit {

Document to_document(const Placement& placement);
Document to_document(const Finding& finding);
Document to_document(const Score& score);

/// Writes the lists "ranks" and "findings".
void write_plan(DocumentWriter& writer, const Plan& plan);

/// The plan as "json" or "yaml".
std::string render_plan_document(const Plan& plan, std::string_view format);

}  // namespace rankfit
