#pragma once

#include <string>
#include <string_view>

#include "core/audit/job_report.hpp"

namespace rankfit {

/// What `show` prints as "json" or "yaml".
std::string report_document(const JobReport& job, std::string_view format);

}  // namespace rankfit
