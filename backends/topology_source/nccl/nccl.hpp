#pragma once

#include <pugixml.hpp>
#include <rankfit/topology.hpp>

namespace rankfit {

inline bool is_nccl_xml(const pugi::xml_document& document) {
  return document.document_element().name() == std::string_view("system");
}

/// Reads the <system> element of an NCCL or RCCL topology file, a dump or a vendor's hints. Bad
/// input is an Error of kind input; the caller adds the file's name.
MachineFacts read_nccl_xml(pugi::xml_node system);

}  // namespace rankfit
