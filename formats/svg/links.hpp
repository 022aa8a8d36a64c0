#pragma once

#include "formats/svg/colours.hpp"
#include "formats/svg/shapes.hpp"

namespace rankfit::svg {

/// A panel with the links between the GPUs, at least `width` wide; empty if there are none. The
/// partitions of one device share a box.
Shape links_panel(const Topology& topology, const Holders& holders, int width);

}  // namespace rankfit::svg
