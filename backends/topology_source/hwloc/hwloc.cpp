#include "backends/topology_source/hwloc/hwloc.hpp"

#include "backends/topology_source/hwloc/child.hpp"
#include "backends/topology_source/hwloc/synthetic.hpp"

namespace rankfit {

MachineFacts read_hwloc_xml(pugi::xml_node topology) {
  return hwloc::read_in_child({.xml = hwloc::make_plain(topology)});
}

MachineFacts read_hwloc_synthetic(const std::string& description) {
  return hwloc::build_synthetic(description, [](const std::string& text) {
    return hwloc::read_in_child({.synthetic = text});
  });
}

}  // namespace rankfit
