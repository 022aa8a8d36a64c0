#include "core/order/traffic.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace rankfit::order {
namespace {

void check_flows(int ranks, std::span<const Flow> flows) {
  if (ranks < 1) refuse("the traffic has no ranks");
  if (ranks > limits::ranks) refuse("{} ranks are past the limit of {}", ranks, limits::ranks);
  if (flows.size() > 2 * most_pairs)
    refuse("the traffic is past the limit of {} pairs", most_pairs);
  std::int64_t room = std::numeric_limits<std::int64_t>::max();
  for (const Flow& flow : flows) {
    for (const int rank : {flow.from, flow.to}) {
      if (rank < 0 || rank >= ranks) refuse("rank {} is not one of 0 to {}", rank, ranks - 1);
    }
    if (flow.bytes < 0) refuse("ranks {} and {} have negative bytes", flow.from, flow.to);
    if (flow.from == flow.to) continue;
    if (flow.bytes > room) refuse("the traffic adds up past the limit of 2^63 bytes");
    room -= flow.bytes;
  }
}

}  // namespace

Traffic::Traffic(int ranks, std::span<const Flow> flows) {
  check_flows(ranks, flows);
  const auto counts = [](const Flow& flow) { return flow.from != flow.to && flow.bytes > 0; };
  std::vector<int> next(ranks + 1, 0);
  for (const Flow& flow : flows) {
    if (!counts(flow)) continue;
    ++next[flow.from + 1];
    ++next[flow.to + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  edges_.resize(next.back());
  for (const Flow& flow : flows) {
    if (!counts(flow)) continue;
    edges_[next[flow.from]++] = {flow.to, flow.bytes};
    edges_[next[flow.to]++] = {flow.from, flow.bytes};
  }
  // Sorted peers make the result independent of the order of the flows.
  int kept = 0;
  for (int rank = 0, at = 0; rank < ranks; ++rank) {
    std::ranges::sort(edges_.begin() + at, edges_.begin() + next[rank], {}, &Edge::peer);
    for (; at < next[rank]; ++at) {
      if (kept > first_.back() && edges_[kept - 1].peer == edges_[at].peer) {
        edges_[kept - 1].bytes += edges_[at].bytes;
      } else {
        edges_[kept++] = edges_[at];
      }
    }
    first_.push_back(kept);
  }
  edges_.resize(kept);
  if (pairs() > most_pairs) refuse("the traffic is past the limit of {} pairs", most_pairs);
}

std::int64_t Traffic::total_bytes() const {
  std::int64_t total = 0;
  for_each_pair([&](int, int, std::int64_t bytes) { total += bytes; });
  return total;
}

Traffic Traffic::among(std::span<const int> members, std::vector<int>& index) const {
  for (int at = 0; const int rank : members) index[rank] = at++;
  Traffic part = among(members, [&](int rank) { return index[rank]; });
  for (const int rank : members) index[rank] = -1;
  return part;
}

Traffic Traffic::between(std::span<const int> group_of, int groups) const {
  std::vector<int> head(groups, -1);
  std::vector<int> next(ranks());
  for (int rank = ranks() - 1; rank >= 0; --rank)
    next[rank] = std::exchange(head[group_of[rank]], rank);
  Traffic whole;
  whole.first_.reserve(groups + 1);
  whole.edges_.reserve(edges_.size());
  std::vector<int> edge_to(groups, -1);
  for (int group = 0; group < groups; ++group) {
    const int first = whole.first_.back();
    for (int rank = head[group]; rank >= 0; rank = next[rank]) {
      for (const Edge& edge : edges(rank)) {
        const int other = group_of[edge.peer];
        if (other == group) continue;
        if (edge_to[other] >= first) {
          whole.edges_[edge_to[other]].bytes += edge.bytes;
        } else {
          edge_to[other] = static_cast<int>(whole.edges_.size());
          whole.edges_.push_back({other, edge.bytes});
        }
      }
    }
    whole.end_rank();
  }
  return whole;
}

Traffic Traffic::reduced(std::int64_t least, std::int64_t unit) const {
  Traffic rest;
  for (int rank = 0; rank < ranks(); ++rank) {
    for (const Edge& edge : edges(rank)) {
      if (edge.bytes >= least) rest.edges_.push_back({edge.peer, (edge.bytes - 1) / unit + 1});
    }
    rest.end_rank();
  }
  return rest;
}

}  // namespace rankfit::order
