#pragma once

#include <rankfit/sources.hpp>

namespace rankfit {

/// The host, masks and cpuset of this process, and what its launcher says of the node.
ProcessFacts live_process_facts();

}  // namespace rankfit
