#include "bindings/c/callback_communicator.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <numeric>
#include <vector>

#include "base/fail.hpp"

namespace rankfit::c {
namespace {

/// Callbacks get a pointer even for no bytes, which some transports demand.
template <class Byte>
Byte* address_of(std::span<Byte> bytes, std::byte& spare) {
  return bytes.empty() ? &spare : bytes.data();
}

template <class Part>
std::vector<std::size_t> lengths_of(std::span<const Part> parts) {
  std::vector<std::size_t> lengths(parts.size());
  std::ranges::transform(parts, lengths.begin(), &Part::size);
  return lengths;
}

void check_callbacks(const rankfit_communicator& ranks) {
  if (ranks.rank < 0 || ranks.rank >= ranks.size) {
    fail(ErrorKind::preflight, "the communicator says that it is rank {} of {}", ranks.rank,
         ranks.size);
  }
  if (ranks.all_reduce_min == nullptr || ranks.broadcast == nullptr || ranks.scatter == nullptr ||
      ranks.gather == nullptr) {
    fail(ErrorKind::preflight,
         "the communicator lacks all_reduce_min, broadcast, scatter or gather");
  }
}

class CallbackCommunicator : public Communicator {
 public:
  CallbackCommunicator(const rankfit_communicator& ranks, std::function<bool()> interrupted,
                       bool owns_context)
      : ranks_(ranks), interrupted_(std::move(interrupted)), owns_context_(owns_context) {}
  ~CallbackCommunicator() override {
    if (owns_context_ && ranks_.release != nullptr) ranks_.release(ranks_.context);
  }

  [[nodiscard]] int rank() const override { return ranks_.rank; }
  [[nodiscard]] int size() const override { return ranks_.size; }

  [[nodiscard]] std::unique_ptr<Communicator> split_by_node() override {
    rankfit_communicator part = ranks_;
    const bool splits = ranks_.split_by_node != nullptr;
    if (splits) call("split_by_node", ranks_.split_by_node, &part);
    auto node = std::make_unique<CallbackCommunicator>(part, interrupted_, splits);
    check_callbacks(part);
    return node;
  }

  /// The callback's words are signed because MPICH 4.0, for one, compares unsigned types as signed.
  /// With the top bit flipped, the two orders agree.
  void all_reduce_min(std::span<std::uint64_t> words) override {
    if (words.empty()) return;
    constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
    for (std::uint64_t& word : words) word ^= top_bit;
    call("all_reduce_min", ranks_.all_reduce_min, reinterpret_cast<std::int64_t*>(words.data()),
         words.size());
    for (std::uint64_t& word : words) word ^= top_bit;
  }

  void broadcast(Bytes bytes, int root) override {
    if (!bytes.empty()) call("broadcast", ranks_.broadcast, bytes.data(), bytes.size(), root);
  }

  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    std::vector<std::byte> all;
    for (const ConstBytes part : parts) all.insert(all.end(), part.begin(), part.end());
    const std::vector<std::size_t> lengths = lengths_of(parts);
    call("scatter", ranks_.scatter, on_root(root, all), rank() == root ? lengths.data() : nullptr,
         address_of(own, spare_[0]), own.size(), root);
  }

  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    const std::vector<std::size_t> lengths = lengths_of(parts);
    std::vector<std::byte> all(std::reduce(lengths.begin(), lengths.end()));
    call("gather", ranks_.gather, address_of(own, spare_[0]), own.size(), on_root(root, all),
         rank() == root ? lengths.data() : nullptr, root);
    const std::byte* next = all.data();
    for (const Bytes part : parts) {
      std::copy_n(next, part.size(), part.begin());
      next += part.size();
    }
  }

 private:
  std::byte* on_root(int root, Bytes all) {
    return rank() == root ? address_of(all, spare_[1]) : nullptr;
  }

  template <class Callback, class... Arguments>
  void call(std::string_view name, Callback callback, Arguments... arguments) {
    if (interrupted_ && interrupted_()) throw Error(ErrorKind::transport, "interrupted", EINTR);
    if (const int code = callback(ranks_.context, arguments...); code != 0) {
      throw Error(ErrorKind::transport,
                  fmt::format("the communicator's {} failed with code {}", name, code), code);
    }
  }

  rankfit_communicator ranks_;
  std::function<bool()> interrupted_;
  bool owns_context_;
  std::array<std::byte, 2> spare_{};
};

}  // namespace

std::unique_ptr<Communicator> callback_communicator(const rankfit_communicator* callbacks,
                                                    const std::function<bool()>& interrupted) {
  if (callbacks == nullptr) fail(ErrorKind::preflight, "the communicator is null");
  // Members that are added later must be optional, since older programs pass a shorter struct.
  if (callbacks->struct_size < sizeof(rankfit_communicator)) {
    fail(ErrorKind::preflight,
         "the communicator's struct_size is not sizeof(rankfit_communicator)");
  }
  rankfit_communicator known = *callbacks;
  known.struct_size = sizeof known;
  check_callbacks(known);
  return std::make_unique<CallbackCommunicator>(known, interrupted, false);
}

}  // namespace rankfit::c
