#pragma once

#include <rankfit/collectives.hpp>
#include <string_view>

#include "backends/communicator/socket/node_ranks.hpp"
#include "backends/process/ancestry.hpp"
#include "bindings/c/options.hpp"

namespace rankfit::c {

/// Meets the launcher's other ranks on this node. Where that fails, a bad option is the likelier
/// cause, and so is reported in its place.
inline NodeRanks meet_node_ranks(const RankfitOptions* options, std::string_view purpose) {
  try {
    return connect_node_ranks(live_launcher(), *accepted(options).given, purpose,
                              accepted(options).interrupted);
  } catch (const Error&) {
    checked(options);
    throw;
  }
}

/// Runs `make` with the options, so that a bad option or no room for the result on one rank fails
/// all.
template <class Result, class Make>
Result on_all_ranks(Communicator& ranks, const RankfitOptions* options, Result* const* result,
                    Make make) {
  return agree(ranks, [&] {
    require_room(result);
    return Result(make(checked(options)));
  });
}

}  // namespace rankfit::c
