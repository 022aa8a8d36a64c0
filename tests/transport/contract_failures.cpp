#include <rankfit/collectives.hpp>
#include <rankfit/testing/faults.hpp>

#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

using testing::FaultKind;
using Brittle = testing::Brittle<int>;

/// Writes one number, and reads something else.
struct Lopsided {
  std::uint64_t written = 0;
  bool reads_a_vector = false;

  template <class Archive>
  void save(Archive& archive) const {
    archive(reads_a_vector, written);
  }
  template <class Archive>
  void load(Archive& archive) {
    std::vector<double> numbers;
    archive(reads_a_vector);
    if (reads_a_vector) archive(numbers);
  }
};

/// The allocator of a receiver that is out of memory.
template <class T>
struct Stingy {
  using value_type = T;
  bool generous = false;

  T* allocate(std::size_t count) {
    if (!generous) throw std::bad_alloc();
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T* memory, std::size_t count) { std::allocator<T>().deallocate(memory, count); }
  bool operator==(const Stingy& /*other*/) const { return true; }
};

template <class T>
std::optional<T> only_on(const Communicator& ranks, int rank, T value) {
  return ranks.rank() == rank ? std::optional(std::move(value)) : std::nullopt;
}

void fails(Communicator& ranks, ErrorKind kind, int culprit, const std::string& words,
           const std::function<void()>& work) {
  const CollectiveError error = shared_error(ranks, work);
  expect(error.kind() == kind && error.rank() == culprit &&
             error.message().find(words) != std::string::npos,
         std::string(to_string(error.kind())) + " '" + error.what() + "' is " +
             std::string(to_string(kind)) + " '" + words + "' of rank " + std::to_string(culprit));
  expect(broadcast(ranks, only_on(ranks, 0, 42)) == 42, "the Communicator works after: " + words);
}

void check_shapes(Communicator& ranks) {
  const int last = ranks.size() - 1;
  const auto preflight = [&](int culprit, const std::string& words,
                             const std::function<void()>& work) {
    fails(ranks, ErrorKind::preflight, culprit, words, work);
  };
  preflight(0, "the root of gather is -1", [&] { gather(ranks, 1, -1); });
  preflight(0, "but the ranks are 0 to", [&] { broadcast<int>(ranks, {}, last + 1); });
  preflight(last, "the root gave no value", [&] { broadcast<int>(ranks, {}, last); });
  preflight(last, "the root gave no shards", [&] { scatter<int>(ranks, {}, last); });
  preflight(0, "one shard a rank",
            [&] { scatter(ranks, only_on(ranks, 0, std::vector<int>(last + 2))); });
  if (last == 0) return;
  const bool odd_one = ranks.rank() == last;
  preflight(1, "only the root may give", [&] { broadcast<int>(ranks, 1); });
  preflight(1, "only the root may give", [&] { scatter<int>(ranks, std::vector<int>(last + 1)); });
  preflight(last,
            "it called gather with root 1 of int, but rank 0 called gather with root 0 of int",
            [&] { gather(ranks, 1, odd_one ? 1 : 0); });
  preflight(last, "it called all_gather of float, but rank 0 called all_gather of int",
            [&] { odd_one ? void(all_gather(ranks, 1.F)) : void(all_gather(ranks, 1)); });
  preflight(last, "it called agree, but rank 0 called gather",
            [&] { odd_one ? agree(ranks, [] {}) : void(gather(ranks, 1)); });
}

void check_wire(Communicator& ranks) {
  const int last = ranks.size() - 1;
  const bool odd_one = ranks.rank() == last;
  const auto wire = [&](int culprit, const std::string& words, const std::function<void()>& work) {
    fails(ranks, ErrorKind::wire, culprit, words, work);
  };
  wire(last, "cannot encode a value: it is brittle",
       [&] { gather(ranks, Brittle{.fails_to_encode = odd_one}); });
  wire(0, "cannot decode a value: it is brittle",
       [&] { all_gather(ranks, Brittle{.fails_to_decode = odd_one}); });
  std::vector<Brittle> shards(ranks.size());
  shards.back().fails_to_decode = true;
  wire(last, "cannot decode", [&] { scatter(ranks, only_on(ranks, 0, shards)); });
  wire(1, "only 1 of its 9 bytes", [&] { broadcast(ranks, only_on(ranks, 0, Lopsided{})); });
  wire(0, "end too soon", [&] { gather(ranks, Lopsided{2, true}); });
  wire(0, "cannot hold 1099511627776 elements", [&] { gather(ranks, Lopsided{1ULL << 40, true}); });

  using Scarce = std::vector<char, Stingy<char>>;
  const auto large = [] { return Scarce(5'000, 'x', {.generous = true}); };
  wire(1, "cannot make room", [&] { broadcast(ranks, only_on(ranks, 0, large())); });
  wire(last, "cannot make room", [&] { gather(ranks, large(), last); });
  wire(0, "cannot make room", [&] { all_gather(ranks, large()); });
}

void check_frames(Communicator& ranks) {
  const int last = ranks.size() - 1;
  const auto damaged = [&](FaultKind kind, int byte, const std::string& words) {
    for (const std::size_t length : {5, 5'000}) {
      testing::FaultyCommunicator faulty(ranks, {{.kind = kind, .rank = last, .byte = byte}});
      fails(ranks, ErrorKind::protocol, last, words,
            [&] { broadcast(faulty, only_on(ranks, 0, std::string(length, 'x'))); });
    }
  };
  damaged(FaultKind::corrupt_header, 4, "version");
  damaged(FaultKind::corrupt_header, 6, "wrong kind");
  damaged(FaultKind::corrupt_header, 13, "length");
  damaged(FaultKind::shorten_frame, 0, "length");
  damaged(FaultKind::lengthen_frame, 0, "length");
}

void check_agree(Communicator& ranks) {
  const int middle = ranks.size() / 2;
  const auto from_middle_on = [&](const auto& exception) {
    return shared_error(ranks, [&] {
      agree(ranks, [&] {
        if (ranks.rank() >= middle) throw exception;
      });
    });
  };
  const CollectiveError error = from_middle_on(Error(ErrorKind::device, "no luck", 803));
  expect(error.kind() == ErrorKind::device && error.native_code() == 803 &&
             error.what() == "rank " + std::to_string(middle) + ": no luck",
         "agree keeps the lowest rank's kind, code and words");
  expect(from_middle_on(7).kind() == ErrorKind::other, "agree takes any exception");

  std::string euros;
  while (euros.size() < 3 * CollectiveError::longest_message) euros += "\u20ac";
  expect(from_middle_on(std::runtime_error(euros)).message() ==
             euros.substr(0, CollectiveError::longest_message / 3 * 3),
         "a long message is cut between characters");
}

void check_nested_agree(Communicator& ranks) {
  const int last = ranks.size() - 1;
  const auto last_throws = [&] {
    if (ranks.rank() == last) throw Error(ErrorKind::topology, "unreadable");
  };
  const std::unique_ptr<Communicator> node = ranks.split_by_node();
  const CollectiveError relayed =
      shared_error(ranks, [&] { agree(ranks, [&] { agree(*node, last_throws); }); });
  expect(relayed.rank() == last && relayed.message() == "unreadable",
         "a node's error names the rank that failed, once");

  // The last rank throws, and so skips what the others go on to.
  const auto skipping = [&](const std::function<void()>& rest) {
    const auto work = [&] {
      agree(ranks, [&] {
        last_throws();
        rest();
      });
    };
    fails(ranks, ErrorKind::topology, last, "unreadable", work);
    fails(ranks, ErrorKind::topology, last, "unreadable", [&] { agree(ranks, work); });
  };
  skipping([&] { gather(ranks, 1); });
  skipping([&] { agree(ranks, [&] { agree(ranks, [] {}); }); });
  skipping([&] {
    try {
      gather(ranks, 1);
    } catch (const CollectiveError&) {
      if (ranks.rank() % 2 == 0) all_gather(ranks, 1);
    }
  });
}

}  // namespace

void check_collectives_fail_together(Communicator& ranks) {
  check_shapes(ranks);
  if (ranks.size() > 1) check_wire(ranks);
  check_frames(ranks);
  check_agree(ranks);
  check_nested_agree(ranks);
}

}  // namespace rankfit::tests
