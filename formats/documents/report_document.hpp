#pragma once

#include <string>
#include <string_view>

#include "core/audit/running_launches.hpp"

namespace rankfit {

/// What `show` prints as "json" or "yaml".
std::string report_document(const JobReport& job, std::string_view format);

/// The same for each launch of a node.
std::string report_document(const WholeNodeReport& node, std::string_view format);

}  // namespace rankfit
