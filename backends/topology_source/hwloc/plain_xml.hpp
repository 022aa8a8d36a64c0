#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <vector>

namespace rankfit::hwloc {

/// A file in the one form that libhwloc's own parser reads without losing anything. That parser
/// drops what follows a comment, and every device whose PCI domain needs more than 16 bits.
struct PlainXml {
  std::string text;
  std::vector<std::uint32_t> domains;  ///< `text` has indexes into this in place of PCI domains
  int pci_devices = 0;
  int numa_nodes = 0;
  std::string version;
};

/// Also refuses what is past a limit, and addresses and CPU sets that libhwloc would misread.
PlainXml make_plain(pugi::xml_node topology);

}  // namespace rankfit::hwloc
