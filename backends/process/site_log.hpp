#pragma once

#include <string>

namespace rankfit {

/// Writes one line to "syslog", to "none", or to the end of an existing file, for which syslog
/// stands in if it cannot be opened. It returns within a tenth of a second even if the log hangs,
/// and never fails.
void write_site_log(const std::string& target, const std::string& line);

}  // namespace rankfit
