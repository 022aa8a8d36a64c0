#pragma once

#include <pugixml.hpp>
#include <rankfit/topology.hpp>
#include <string>

// Both readers run libhwloc in a child process, because it aborts on some input, prints, and obeys
// HWLOC_* variables. Bad input is an Error of kind input; the caller adds the file's name.
namespace rankfit {

/// Reads, and rewrites, the <topology> element of an hwloc XML file.
MachineFacts read_hwloc_xml(pugi::xml_node topology);

/// Reads a description such as "package:2 core:8 pu:2".
MachineFacts read_hwloc_synthetic(const std::string& description);

}  // namespace rankfit
