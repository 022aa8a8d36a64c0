#include "backends/communicator/simulated/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rankfit::testing {
namespace {

using Kind = Request::Kind;

bool fits(const Request& request, std::size_t rank, const Request& root, std::size_t size) {
  if (request.kind != root.kind || request.root != root.root) return false;
  switch (request.kind) {
    case Kind::split_by_node:
      break;
    case Kind::all_reduce_min:
      return request.words.size() == root.words.size();
    case Kind::broadcast:
      return request.target.size() == root.target.size();
    case Kind::scatter:
      return root.sources.size() == size && root.sources[rank].size() == request.target.size();
    case Kind::gather:
      return root.targets.size() == size && root.targets[rank].size() == request.source.size();
    case Kind::all_gather:
      return root.targets.size() == size &&
             std::ranges::equal(request.targets, root.targets, {}, &Bytes::size, &Bytes::size);
  }
  return true;
}

void transfer(const Request& sender, ConstBytes from, const Request& receiver, Bytes to) {
  if (from.data() != to.data()) std::copy_n(from.data(), from.size(), to.data());
  if (&sender == &receiver) return;
  sender.cost->bytes_sent += from.size();
  receiver.cost->bytes_received += from.size();
}

/// Each rank is charged for its own words and the result, however a real network would route them.
void reduce(std::span<Request* const> requests) {
  if (requests.size() == 1) return;
  const std::span<std::uint64_t> least = requests.front()->words;
  for (const Request* request : requests) {
    for (std::size_t i = 0; i < least.size(); ++i) least[i] = std::min(least[i], request->words[i]);
    request->cost->bytes_sent += least.size_bytes();
    request->cost->bytes_received += least.size_bytes();
  }
  for (const Request* request : requests.subspan(1)) {
    std::copy_n(least.data(), least.size(), request->words.data());
  }
}

}  // namespace

std::string describe(const Request& request) {
  const auto rooted = [&](std::string_view name, std::size_t bytes) {
    return fmt::format("{} of {} with root {}", name, counted(bytes, "byte"), request.root);
  };
  switch (request.kind) {
    case Kind::split_by_node:
      return "split_by_node";
    case Kind::all_reduce_min:
      return "all_reduce_min of " + counted(request.words.size(), "word");
    case Kind::broadcast:
      return rooted("broadcast", request.target.size());
    case Kind::scatter:
      return rooted("scatter", request.target.size());
    case Kind::gather:
      return rooted("gather", request.source.size());
    case Kind::all_gather:
      break;
  }
  return "all_gather";
}

bool fit_together(std::span<Request* const> requests) {
  const auto root = static_cast<std::size_t>(requests.front()->root);
  if (root >= requests.size()) return false;
  for (std::size_t rank = 0; rank < requests.size(); ++rank) {
    if (!fits(*requests[rank], rank, *requests[root], requests.size())) return false;
  }
  return true;
}

void carry_out(std::span<Request* const> requests) {
  const Request& root = *requests[requests.front()->root];
  if (root.kind == Kind::all_reduce_min) return reduce(requests);
  for (std::size_t rank = 0; rank < requests.size(); ++rank) {
    const Request& member = *requests[rank];
    if (root.kind == Kind::broadcast) {
      transfer(root, root.target, member, member.target);
    } else if (root.kind == Kind::scatter) {
      transfer(root, root.sources[rank], member, member.target);
    } else if (root.kind == Kind::gather) {
      transfer(member, member.source, root, root.targets[rank]);
    } else if (root.kind == Kind::all_gather) {
      for (const Request* receiver : requests) {
        transfer(member, member.targets[rank], *receiver, receiver->targets[rank]);
      }
    }
  }
}

}  // namespace rankfit::testing
