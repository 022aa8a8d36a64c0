#pragma once

#include <string>

#include "core/options/defaults.hpp"

namespace rankfit {

/// Checks every key and value, those of entries for other nodes too. A mistake is an Error of kind
/// input that starts with `path` and the line.
SiteFile parse_site_file(const std::string& text, const std::string& path);

}  // namespace rankfit
