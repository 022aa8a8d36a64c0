#pragma once

#include <string>
#include <string_view>

#include "base/environment.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit {

/// A text that is equal on all the nodes of this launch, and as far as can be in no other launch.
std::string launch_key(const Launcher& launcher, const Environment& environment);

/// What the scheduler calls this node.
std::string own_node_name(const Launcher& launcher, const Environment& environment,
                          std::string_view host);

}  // namespace rankfit
