#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <rankfit/error.hpp>
#include <span>
#include <string>
#include <string_view>

namespace rankfit {

namespace detail {
class Consensus;
}

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

/// Moves bytes between the ranks of a job; <rankfit/collectives.hpp> builds checked calls on it.
///
/// Everything but rank(), size() and may_call() is collective and unchecked: all ranks make the
/// same calls in the same order, with the same root, and both ends of a transfer give the same
/// length, which may be 0 or over 2 GiB. A failure is an Error of kind transport.
///
/// Only one thread at a time may use a Communicator.
class RANKFIT_API Communicator {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// The ranks that share this rank's node, in ascending order. It must not outlive its parent.
  [[nodiscard]] virtual std::unique_ptr<Communicator> split_by_node() = 0;

  /// Replaces each word by the least that any rank holds in that position.
  virtual void all_reduce_min(std::span<std::uint64_t> words) = 0;

  /// Copies the root's `bytes` over those of the other ranks.
  virtual void broadcast(Bytes bytes, int root) = 0;

  /// Copies the root's `parts[r]` into the `own` of rank r, the root included. The other ranks
  /// give no parts.
  virtual void scatter(std::span<const ConstBytes> parts, Bytes own, int root) = 0;

  /// Copies the `own` of rank r, the root included, into the root's `parts[r]`. The other ranks
  /// give no parts.
  virtual void gather(ConstBytes own, std::span<const Bytes> parts, int root) = 0;

  // The rest have defaults. Override them where the transport has a quicker way.

  /// scatter() for parts of one length, which lie end to end in the root's `all`.
  virtual void scatter_even(ConstBytes all, Bytes own, int root);

  /// gather() for parts of one length, which lie end to end in the root's `all`.
  virtual void gather_even(ConstBytes own, Bytes all, int root);

  /// Copies the `parts[r]` of rank r over the `parts[r]` of the other ranks.
  virtual void all_gather(std::span<const Bytes> parts);

  /// False if the transport is known to forbid calls from this thread.
  [[nodiscard]] virtual bool may_call() const { return true; }

 private:
  friend class detail::Consensus;

  int open_agrees_ = 0;
  /// If another rank has left an agree() that this one is still inside: the error that all got,
  /// and how many agree() calls enclose that one.
  std::exception_ptr verdict_;
  int verdict_depth_ = 0;
};

/// The failure of a checked collective: the same on every rank, and the Communicator still works.
/// what() is "rank R: MESSAGE".
class RANKFIT_API CollectiveError : public Error {
 public:
  /// Longer messages are cut to this many bytes, between two UTF-8 characters.
  static constexpr std::size_t longest_message = 1000;

  CollectiveError(ErrorKind kind, int rank, const std::string& message, int native_code = 0);

  /// The lowest rank that failed.
  [[nodiscard]] int rank() const noexcept { return rank_; }
  /// That rank's message, without the rank in front.
  [[nodiscard]] std::string message() const;

 private:
  int rank_;
};

}  // namespace rankfit

#endif
