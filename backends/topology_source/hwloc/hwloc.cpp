#include "backends/topology_source/hwloc/hwloc.hpp"

#include "backends/topology_source/hwloc/child.hpp"
#include "backends/topology_source/hwloc/objects.hpp"
#include "backends/topology_source/hwloc/plain_xml.hpp"
#include "backends/topology_source/hwloc/synthetic.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// Nothing is freed: the child that calls this ends soon after.
hwloc_topology_t new_topology(const hwloc::Library& library) {
  hwloc_topology_t topology = nullptr;
  if (library.init(&topology) != 0) refuse("libhwloc is out of memory");
  library.set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  library.set_io_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
  return topology;
}

[[noreturn]] void refuse_xml(pugi::xml_attribute version) {
  if (version.as_double() >= 3) {
    refuse(
        "it is hwloc XML version {}, which the installed libhwloc cannot read; export it with "
        "lstopo --export-xml-flags v2",
        printable(version.value()));
  }
  refuse("libhwloc rejects it; HWLOC_XML_VERBOSE=1 lstopo -i FILE says why");
}

}  // namespace

MachineFacts read_hwloc_xml(pugi::xml_node topology) {
  const hwloc::PlainXml xml = hwloc::make_plain(topology);
  const hwloc::Library library;
  return hwloc::read_in_child([&] {
    const hwloc::Loaded machine{library, new_topology(library), xml.domains};
    const int size = static_cast<int>(xml.text.size()) + 1;
    if (library.set_xml(machine.topology, xml.text.c_str(), size) != 0 ||
        library.load(machine.topology) != 0) {
      refuse_xml(topology.attribute("version"));
    }
    MachineFacts facts = read_objects(machine);
    if (const int seen = read_devices(machine, facts); seen != xml.pci_devices) {
      refuse("libhwloc finds {} of its {} PCI devices", seen, xml.pci_devices);
    }
    read_links(machine, facts);
    if (const auto lost = xml.numa_nodes - std::ssize(facts.numa_nodes); lost > 0) {
      facts.notes.push_back(
          fmt::format("hwloc leaves out {} without memory.", counted(lost, "NUMA node")));
    }
    return facts;
  });
}

MachineFacts read_hwloc_synthetic(const std::string& description) {
  const hwloc::Library library;
  return hwloc::build_synthetic(description, [&](const std::string& text) {
    return hwloc::read_in_child([&] {
      const hwloc::Loaded machine{library, new_topology(library), {}};
      if (library.set_synthetic(machine.topology, text.c_str()) != 0 ||
          library.load(machine.topology) != 0) {
        refuse("not an hwloc description such as 'package:2 numa:2 core:8 pu:2'");
      }
      return read_objects(machine);
    });
  });
}

}  // namespace rankfit
