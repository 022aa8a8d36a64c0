#pragma once

#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// `format` is "json" or "yaml".
std::string topo_document(const Topology& topology, std::string_view format);

/// The machine of such a document in JSON. Anything else is an Error of kind input that names the
/// field.
MachineFacts read_topo_document(std::string_view json);

/// The document's word for a kind of memory.
std::string_view memory_word(MemoryKind kind);

/// What the lists do not show: degraded links, devices that are left out, and what the source
/// lacks.
std::vector<std::string> topo_remarks(const Topology& topology);

}  // namespace rankfit
