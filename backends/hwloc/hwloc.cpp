#include "backends/hwloc/hwloc.hpp"

#include <algorithm>

#include "backends/hwloc/child.hpp"
#include "backends/hwloc/objects.hpp"
#include "backends/hwloc/plain_xml.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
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

/// The number that `text` starts with, or 0. hwloc also takes octal and hexadecimal.
unsigned long long leading_number(std::string_view text) {
  return std::strtoull(std::string(text.substr(0, 24)).c_str(), nullptr, 0);
}

/// libhwloc would build whatever is described, however large.
void check_synthetic_size(std::string_view description) {
  const auto check = [](unsigned long long cpus) {
    if (cpus > limits::cpus) refuse("it is past the limit of {} CPUs a node", limits::cpus);
    return cpus;
  };
  unsigned long long cpus = 1;
  int brackets = 0;
  char before = ' ';
  for (std::size_t at = 0; at < description.size(); before = description[at++]) {
    const char letter = description[at];
    if (letter == '(' || letter == '[') ++brackets;
    if (letter == ')' || letter == ']') --brackets;
    if (letter < '0' || letter > '9' || std::isalnum(static_cast<unsigned char>(before))) continue;
    const auto number = leading_number(description.substr(at));
    if (brackets == 0) {
      cpus = check(cpus * check(number));
    } else if (before == ',' || description.substr(0, at).ends_with("indexes=")) {
      check(check(number) + 1);
    }
  }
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
    return facts;
  });
}

MachineFacts read_hwloc_synthetic(const std::string& description) {
  check_synthetic_size(description);
  const hwloc::Library library;
  return hwloc::read_in_child([&] {
    const hwloc::Loaded machine{library, new_topology(library), {}};
    if (library.set_synthetic(machine.topology, description.c_str()) != 0 ||
        library.load(machine.topology) != 0) {
      refuse("not an hwloc description such as 'package:2 numa:2 core:8 pu:2'");
    }
    return read_objects(machine);
  });
}

}  // namespace rankfit
