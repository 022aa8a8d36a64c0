#pragma once

#include <optional>
#include <pugixml.hpp>
#include <rankfit/topology.hpp>

// The steps of read_nccl_xml.
namespace rankfit {

/// Nothing for an attribute that is missing or blank, and an Error for one that is no number.
std::optional<int> nccl_integer(pugi::xml_node element, const char* name);

/// Adds the <nvlink> and <xgmi> elements of one <gpu>, as links of its whole device.
void read_nccl_links(pugi::xml_node gpu, const Gpu& from, MachineFacts& facts);

}  // namespace rankfit
