#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace rankfit {

/// One element with all below it, without comments. Text that is malformed, nested past the limit
/// or more than one document is an Error of kind input that gives the cause.
pugi::xml_document parse_xml(std::string_view text);

}  // namespace rankfit
