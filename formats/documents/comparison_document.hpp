#pragma once

#include "core/compare/compare.hpp"

namespace rankfit {

/// The comparison as "json" or "yaml".
std::string comparison_document(const Comparison& comparison, std::string_view format);

}  // namespace rankfit
