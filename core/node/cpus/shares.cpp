#include "core/node/cpus/shares.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace rankfit {
namespace {

constexpr int no_block = -1;

struct Block {
  int start = 0;
  int size = 0;
  int ranks = 0;
};

std::vector<Block> find_blocks(std::span<const Unit> units) {
  std::vector<Block> blocks;
  for (int at = 0; at < std::ssize(units); ++at) {
    if (at == 0 || units[at].block != units[at - 1].block) blocks.push_back({at});
    ++blocks.back().size;
  }
  return blocks;
}

/// The first block that `near` touches, unless it touches all and so says nothing.
int own_block(std::span<const Unit> units, const std::vector<Block>& blocks, const CpuSet* near) {
  if (near == nullptr) return no_block;
  const auto touches = [&](const Block& block) {
    return near->intersects(units[block.start].cpus);
  };
  const auto first = std::ranges::find_if(blocks, touches);
  if (first == blocks.end() || std::ranges::all_of(blocks, touches)) return no_block;
  return static_cast<int>(first - blocks.begin());
}

/// Puts each rank in one block: its own while that has room, else one of the emptiest, in order.
void spread_over_blocks(std::vector<Block>& blocks, int share, std::vector<int>& block_of) {
  for (int& block : block_of) {
    if (block != no_block && blocks[block].ranks == blocks[block].size / share) block = no_block;
    if (block != no_block) ++blocks[block].ranks;
  }
  const auto share_after = [&](int index) {
    return std::pair(static_cast<double>(blocks[index].size) / (blocks[index].ranks + 1), -index);
  };
  std::priority_queue<std::pair<double, int>> emptiest;
  for (int index = 0; index < std::ssize(blocks); ++index) emptiest.push(share_after(index));
  std::vector<int> taken(std::ranges::count(block_of, no_block));
  for (int& index : taken) {
    index = -emptiest.top().second;
    emptiest.pop();
    ++blocks[index].ranks;
    emptiest.push(share_after(index));
  }
  std::ranges::sort(taken);
  auto next = taken.begin();
  for (int& block : block_of) {
    if (block == no_block) block = *next++;
  }
}

CpuSet join(std::span<const Unit> units) {
  CpuSet cpus;
  for (const Unit& unit : units) cpus |= unit.cpus;
  return cpus;
}

std::vector<CpuSet> cut_alike(std::span<const Unit> units, int share,
                              std::span<const CpuSet* const> near) {
  const int ranks = static_cast<int>(near.size());
  std::vector<Block> blocks = find_blocks(units);
  std::vector<int> block_of(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    block_of[rank] = rank > 0 && near[rank] == near[rank - 1]
                         ? block_of[rank - 1]
                         : own_block(units, blocks, near[rank]);
  }
  int room = 0;
  for (const Block& block : blocks) room += block.size / share;
  if (room >= ranks) spread_over_blocks(blocks, share, block_of);

  std::vector<int> order(ranks);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](int rank) { return std::pair(static_cast<unsigned>(block_of[rank]), rank); });

  std::vector<CpuSet> shares(ranks);
  int at = 0;
  int latest = static_cast<int>(units.size()) - ranks * share;  // leaves enough for the rest
  for (const int rank : order) {
    const auto boundary = std::ranges::lower_bound(blocks, at, {}, &Block::start);
    if (block_of[rank] != no_block) at = std::clamp(blocks[block_of[rank]].start, at, latest);
    if (boundary != blocks.end() && at < boundary->start && boundary->start < at + share &&
        boundary->start <= latest) {
      at = boundary->start;
    }
    shares[rank] = join(units.subspan(at, share));
    at += share;
    latest += share;
  }
  return shares;
}

/// Every rank gets its part of the performance cores, so that none is left with slow ones alone.
std::vector<CpuSet> cut_hybrid(std::span<const Unit> fast, std::span<const Unit> slow, int share,
                               int ranks) {
  std::vector<CpuSet> shares;
  for (int left = ranks; left > 0; --left) {
    const std::size_t fast_part = (fast.size() + left - 1) / left;
    shares.push_back(join(fast.first(fast_part)) | join(slow.first(share - fast_part)));
    fast = fast.subspan(fast_part);
    slow = slow.subspan(share - fast_part);
  }
  return shares;
}

std::vector<CpuSet> cut_equal_shares(std::span<const Unit> units, int share,
                                     std::span<const CpuSet* const> near) {
  if (near.empty()) return {};
  if (std::ranges::none_of(units, &Unit::efficiency)) return cut_alike(units, share, near);
  Units fast;
  Units slow;
  for (const Unit& unit : units) (unit.efficiency ? slow : fast).push_back(unit);
  if (fast.empty() || fast.size() >= near.size() * share)
    return cut_alike(fast.empty() ? slow : fast, share, near);
  return cut_hybrid(fast, slow, share, static_cast<int>(near.size()));
}

/// The indexes of the requests, in the order of `key` and otherwise as they came.
template <class Key>
std::vector<int> ordered_by(std::span<const ShareRequest> requests, Key key) {
  std::vector<int> order(requests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) { return std::pair(key(requests[index]), index); });
  return order;
}

}  // namespace

// Shares of one size are cut together, the largest first.
std::vector<CpuSet> cut_shares(Units units, std::span<const ShareRequest> requests) {
  const std::vector<int> order =
      ordered_by(requests, [](const ShareRequest& request) { return -request.units; });
  std::vector<CpuSet> shares(requests.size());
  for (auto first = order.begin(); first != order.end();) {
    const int size = requests[*first].units;
    std::vector<const CpuSet*> near;
    for (auto index = first; index != order.end() && requests[*index].units == size; ++index)
      near.push_back(requests[*index].near);
    CpuSet taken;
    const bool is_last = first + std::ssize(near) == order.end();
    for (CpuSet& share : cut_equal_shares(units, size, near)) {
      if (!is_last) taken |= share;
      shares[*first++] = std::move(share);
    }
    std::erase_if(units, [&](const Unit& unit) { return taken.intersects(unit.cpus); });
  }
  return shares;
}

std::vector<CpuSet> cut_thread_shares(const Topology& topology, const CpuSet& cpus,
                                      std::span<const ShareRequest> requests) {
  if (requests.empty()) return {};
  const std::vector<int> order = ordered_by(requests, [](const ShareRequest& request) {
    return request.near == nullptr ? 0 : request.near->first();
  });
  std::vector<CpuSet> in_order = split_evenly(topology, cpus, static_cast<int>(requests.size()));
  std::vector<CpuSet> shares(requests.size());
  for (std::size_t at = 0; at < order.size(); ++at) shares[order[at]] = std::move(in_order[at]);
  return shares;
}

std::vector<CpuSet> split_evenly(const Topology& topology, const CpuSet& cpus, int ranks) {
  const Units cores = units_of(topology, cpus, Grain::cores);
  const int count = static_cast<int>(cores.size());
  if (ranks <= count)
    return cut_equal_shares(cores, count / ranks, std::vector<const CpuSet*>(ranks));

  const Units threads = units_of(topology, cpus, Grain::threads);
  std::vector<Block> blocks = find_blocks(threads);
  std::vector<int> block_of(ranks, no_block);
  std::iota(block_of.begin(), block_of.begin() + count, 0);
  spread_over_blocks(blocks, 1, block_of);
  int share = cpus.size();
  for (const Block& core : blocks) share = std::min(share, core.size / core.ranks);
  std::vector<CpuSet> shares;
  for (const Block& core : blocks) {
    for (int rank = 0; rank < core.ranks; ++rank)
      shares.push_back(join(std::span(threads).subspan(core.start + rank * share, share)));
  }
  return shares;
}

}  // namespace rankfit
