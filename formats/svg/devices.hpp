#pragma once

#include "formats/svg/colours.hpp"
#include "formats/svg/shapes.hpp"

namespace rankfit::svg {

/// A GPU or a NIC, as it is drawn.
struct Leaf {
  const PciLocation* location;
  bool gpu;
  std::string name;
  std::string detail;  ///< the ranks that hold it, else its model or fabric
  std::vector<std::string_view> colours;
  std::optional<int> ordinal;  ///< of a GPU
  bool warned = false;
};

/// Every GPU and NIC, by the index of its domain; the last list has those near no single domain.
std::vector<std::vector<Leaf>> leaves_by_domain(const Topology& topology, const Holders& holders);

/// A row for each device, with a panel around those that share a PCIe switch.
Shape device_tree(const std::vector<Leaf>& leaves, int width);

}  // namespace rankfit::svg
