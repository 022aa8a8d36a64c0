#include <algorithm>
#include <stdexcept>

#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

using Buffer = std::vector<std::byte>;

Buffer pattern(int owner, std::size_t length) {
  Buffer bytes(length);
  for (std::size_t i = 0; i < length; ++i) {
    bytes[i] = static_cast<std::byte>(i % 251 + static_cast<std::size_t>(owner));
  }
  return bytes;
}

/// One part a rank: short ones, empty ones, and one longer than a socket's buffer.
std::vector<Buffer> uneven_parts(int ranks) {
  std::vector<Buffer> parts(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    parts[rank] = pattern(rank, rank == 1 && ranks <= 16 ? 300'000 : (rank + 1) % 3 * 5);
  }
  return parts;
}

std::vector<Buffer> blank_like(std::vector<Buffer> parts) {
  for (Buffer& part : parts) part = Buffer(part.size());
  return parts;
}

void check_reduction(Communicator& ranks) {
  const auto rank = static_cast<std::uint64_t>(ranks.rank());
  const auto last = static_cast<std::uint64_t>(ranks.size() - 1);
  const std::uint64_t top_bit = std::uint64_t{1} << 63;
  std::vector<std::uint64_t> words{rank + 7, ~rank, rank == last ? 5 : top_bit};
  ranks.all_reduce_min(words);
  expect(words == std::vector<std::uint64_t>{7, ~last, 5}, "the reduction finds unsigned minima");
  ranks.all_reduce_min({});
}

void check_byte_broadcast(Communicator& ranks, int root) {
  for (const std::size_t length : {0, 1, ranks.size() <= 16 ? 300'000 : 3'000}) {
    Buffer bytes = ranks.rank() == root ? pattern(root, length) : Buffer(length);
    ranks.broadcast(bytes, root);
    expect(bytes == pattern(root, length), "broadcast delivers the root's bytes");
  }
}

void check_uneven_parts(Communicator& ranks, int root) {
  const bool is_root = ranks.rank() == root;
  const std::vector<Buffer> parts = uneven_parts(ranks.size());
  const std::vector<ConstBytes> sources(parts.begin(), is_root ? parts.end() : parts.begin());
  Buffer own(parts[ranks.rank()].size());
  ranks.scatter(sources, own, root);
  expect(own == parts[ranks.rank()], "scatter delivers each rank's part");

  std::vector<Buffer> gathered = is_root ? blank_like(parts) : std::vector<Buffer>();
  ranks.gather(own, std::vector<Bytes>(gathered.begin(), gathered.end()), root);
  expect(!is_root || gathered == parts, "gather delivers the parts in rank order");
}

void check_even_parts(Communicator& ranks, int root) {
  const bool is_root = ranks.rank() == root;
  for (const std::size_t length : {0, 3}) {
    const Buffer all = pattern(root, length * ranks.size());
    Buffer own(length);
    ranks.scatter_even(is_root ? ConstBytes(all) : ConstBytes(), own, root);
    expect(std::ranges::equal(own, ConstBytes(all).subspan(length * ranks.rank(), length)),
           "scatter_even delivers each rank's part");
    Buffer gathered(is_root ? all.size() : 0);
    ranks.gather_even(own, gathered, root);
    expect(!is_root || gathered == all, "gather_even delivers the parts in rank order");
  }
}

void check_byte_all_gather(Communicator& ranks) {
  const std::vector<Buffer> parts = uneven_parts(ranks.size());
  std::vector<Buffer> held = blank_like(parts);
  held[ranks.rank()] = parts[ranks.rank()];
  ranks.all_gather(std::vector<Bytes>(held.begin(), held.end()));
  expect(held == parts, "all_gather delivers every part to every rank");
}

void check_split(Communicator& ranks, const std::vector<int>& node_of_rank) {
  std::vector<std::uint64_t> neighbours;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (node_of_rank.empty() || node_of_rank[rank] == node_of_rank[ranks.rank()]) {
      neighbours.push_back(rank);
    }
  }
  const std::unique_ptr<Communicator> node = ranks.split_by_node();
  std::vector<std::uint64_t> members(node->size(), ranks.size());
  members.at(node->rank()) = ranks.rank();
  node->all_reduce_min(members);
  expect(members == neighbours, "a node's ranks are split off in ascending order");

  check_reduction(ranks);
  check_uneven_parts(*node, node->size() - 1);
  const std::unique_ptr<Communicator> again = node->split_by_node();
  expect(again->rank() == node->rank() && again->size() == node->size(), "a node does not split");
}

}  // namespace

void check_communicator_contract(Communicator& ranks, const std::vector<int>& node_of_rank) {
  expect(ranks.rank() >= 0 && ranks.rank() < ranks.size(), "the rank is below the size");
  expect(ranks.may_call(), "the thread that was given the Communicator may call it");
  check_reduction(ranks);
  for (const int root : telling_ranks(ranks)) {
    check_byte_broadcast(ranks, root);
    check_uneven_parts(ranks, root);
    check_even_parts(ranks, root);
  }
  check_byte_all_gather(ranks);
  check_split(ranks, node_of_rank);
}

void expect(bool holds, const std::string& claim) {
  if (!holds) throw std::logic_error("it is not so that " + claim);
}

CollectiveError shared_error(Communicator& ranks, const std::function<void()>& work) {
  try {
    work();
  } catch (const CollectiveError& error) {
    const std::uint64_t digest =
        std::hash<std::string>()(std::string(error.what()) + std::string(to_string(error.kind())) +
                                 std::to_string(error.native_code()));
    std::vector<std::uint64_t> extremes{digest, ~digest};
    ranks.all_reduce_min(extremes);
    expect(extremes[0] == ~extremes[1], std::string("all ranks have this error: ") + error.what());
    return error;
  }
  throw std::logic_error("a collective that should fail has succeeded");
}

std::vector<int> telling_ranks(const Communicator& ranks) {
  std::vector<int> chosen{0, ranks.size() / 2, ranks.size() - 1};
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

}  // namespace rankfit::tests
