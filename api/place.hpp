#pragma once

// A program places itself.

#include <rankfit/communicator.hpp>

#include "api/process.hpp"

namespace rankfit::api {

/// Collective over `job`.
PlacedRank place(Communicator& job, const Call& call, const LogCallback& log = {});

/// Collective over the ranks that a launcher started on this node.
PlacedRank place(const NodeRanks& ranks, const Call& call);

/// Binds this process, by default with the memory policy of the rank's own settings. It returns
/// what falls short.
std::vector<Finding> apply(const PlacedRank& rank, std::optional<MemoryPolicy> memory);

}  // namespace rankfit::api
