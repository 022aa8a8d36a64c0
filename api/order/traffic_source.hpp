#pragma once

#include <optional>
#include <string>

#include "core/order/traffic.hpp"

namespace rankfit::order {

/// The traffic in a file, or in a set of Open MPI's monitoring files P.<rank>.prof, which `path`
/// names by the prefix P, by their folder or by any one of them. `ranks` is as for parse_traffic().
Traffic load_traffic(const std::string& path, std::optional<int> ranks);

}  // namespace rankfit::order
