#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <rankfit/collectives.hpp>
#include <rankfit/testing/faults.hpp>

#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

struct Point {
  double x;
  double y;
  bool operator==(const Point&) const = default;
};

struct Nothing {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
  bool operator==(const Nothing&) const = default;
};

/// Move-only, and it remembers whether it has been through the serialiser.
struct Parcel {
  std::unique_ptr<std::string> text;
  std::map<int, std::vector<Nothing>> table;
  bool travelled = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(text, CEREAL_NVP(table));
    travelled = travelled || Archive::is_loading::value;
  }
  bool operator==(const Parcel& other) const {
    return *text == *other.text && table == other.table;
  }
};

Parcel parcel_of(int rank, std::size_t length) {
  return {std::make_unique<std::string>(length, static_cast<char>('a' + rank % 26)),
          {{rank, std::vector<Nothing>(rank == 0 ? 100 : 0)}}};
}

template <class T>
std::vector<T> list_of(int ranks, const std::function<T(int)>& value_of) {
  std::vector<T> list;
  list.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) list.push_back(value_of(rank));
  return list;
}

/// Runs all four collectives on values that depend on the rank.
template <class T>
void check_delivery(Communicator& inner, int most_broadcast_calls,
                    const std::function<T(int)>& value_of) {
  testing::FaultyCommunicator ranks(inner, {});
  int calls = 0;
  const auto delivered = [&](bool right, const std::string& name, int most_calls) {
    expect(right, name + " delivers its values");
    expect(ranks.steps() - calls <= most_calls, name + " stays within its calls");
    calls = ranks.steps();
  };
  const int rank = ranks.rank();
  for (const int root : telling_ranks(ranks)) {
    std::optional<T> value;
    std::optional<std::vector<T>> shards;
    if (rank == root) value = value_of(root);
    if (rank == root) shards = list_of(ranks.size(), value_of);
    delivered(broadcast<T>(ranks, std::move(value), root) == value_of(root), "broadcast",
              most_broadcast_calls);
    delivered(scatter<T>(ranks, std::move(shards), root) == value_of(rank), "scatter", 5);
    const auto gathered = gather(ranks, value_of(rank), root);
    delivered(rank == root ? gathered == list_of(ranks.size(), value_of) : !gathered, "gather", 5);
  }
  delivered(all_gather(ranks, value_of(rank)) == list_of(ranks.size(), value_of), "all_gather", 5);
  T reused = value_of(rank);
  broadcast_into(ranks, reused);
  delivered(reused == value_of(0), "broadcast_into", most_broadcast_calls);
  delivered(agree(ranks, [&] { return value_of(rank); }) == value_of(rank), "agree", 1);
}

void check_own_value_is_moved(Communicator& ranks) {
  const int rank = ranks.rank();
  const auto short_parcel = [](int owner) { return parcel_of(owner, 1); };
  std::optional<Parcel> value;
  std::optional<std::vector<Parcel>> shards;
  if (rank == 0) value = short_parcel(0);
  if (rank == 0) shards = list_of<Parcel>(ranks.size(), short_parcel);
  expect(broadcast(ranks, std::move(value)).travelled == (rank != 0), "broadcast moves its own");
  expect(scatter(ranks, std::move(shards)).travelled == (rank != 0), "scatter moves its own");
  const auto gathered = gather(ranks, short_parcel(rank));
  expect(!gathered || !gathered->front().travelled, "gather moves its own");
  expect(!all_gather(ranks, short_parcel(rank))[rank].travelled, "all_gather moves its own");
}

}  // namespace

void check_collectives_deliver(Communicator& ranks) {
  check_delivery<bool>(ranks, 3, [](int rank) { return rank % 2 == 0; });
  check_delivery<Point>(ranks, 3, [](int rank) { return Point{rank * 0.5, -1}; });
  // Lengths on both sides of the longest that a frame holds.
  for (const int longest : {0, 64, 65}) {
    check_delivery<std::vector<Point>>(ranks, longest == 65 ? 5 : 3, [&](int rank) {
      return std::vector<Point>(rank % 64 < 2 ? longest : 0, {rank * 1.0, 2});
    });
  }
  check_delivery<Parcel>(ranks, 5,
                         [](int rank) { return parcel_of(rank, rank % 64 == 1 ? 5'000 : 3); });
  check_own_value_is_moved(ranks);
}

}  // namespace rankfit::tests
