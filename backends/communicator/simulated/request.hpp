#pragma once

#include <rankfit/testing/cluster.hpp>
#include <string>
#include <vector>

namespace rankfit::testing {

/// One rank's side of a Communicator call.
struct Request {
  enum class Kind { split_by_node, all_reduce_min, broadcast, scatter, gather, all_gather };

  Kind kind = Kind::split_by_node;
  int root = 0;
  std::span<std::uint64_t> words;
  ConstBytes source;
  Bytes target;
  std::vector<ConstBytes> sources;
  std::vector<Bytes> targets;
  Cost* cost = nullptr;
};

/// "broadcast of 8 bytes with root 0".
std::string describe(const Request& request);

/// Whether the requests of a group's members, in rank order, make up one valid call.
bool fit_together(std::span<Request* const> requests);

/// Moves the bytes of requests that fit together, and counts them.
void carry_out(std::span<Request* const> requests);

}  // namespace rankfit::testing
