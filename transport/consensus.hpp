#pragma once

#include <array>
#include <exception>
#include <optional>
#include <typeinfo>

#include "transport/frame.hpp"

namespace rankfit::detail {

/// What the ranks must agree on.
struct Call {
  Operation operation = Operation::agree;
  int root = 0;  ///< for agree(): the number of agree() calls that enclose it
  const std::type_info* type = &typeid(void);
};

/// Keeps one rank's failure during a collective until the next point where all ranks hear of it.
class Consensus {
 public:
  Consensus(Communicator& ranks, Call call);

  static void begin_agree(Communicator& ranks) { ++ranks.open_agrees_; }
  static void end_agree(Communicator& ranks, const std::exception_ptr& failure);

  /// Whether these are the words that open() reduces.
  static bool is_opening(std::span<const std::uint64_t> words);

  /// Runs local work, unless this rank has failed already, and keeps what it throws.
  template <class Work>
  void attempt(Work&& work) {
    if (failure_) return;
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  /// One reduction, which checks that all ranks make the same call and that none has failed.
  /// Returns the greatest `length` that a rank gave.
  std::uint64_t open(std::uint64_t length = 0);

  /// One reduction, which checks that no rank has failed since the last.
  void confirm();

 private:
  using Signature = std::array<std::uint64_t, 2>;

  [[nodiscard]] Signature signature() const;
  [[nodiscard]] std::uint64_t failure_key() const;
  void compare_with_first_rank();
  [[noreturn]] void raise(std::uint64_t least_key);

  Communicator& ranks_;
  Call call_;
  std::exception_ptr failure_;
  std::optional<int> left_agree_;  ///< the depth of an agree() that only some ranks are leaving
};

/// The message of an exception of any type.
std::string_view message_of(const std::exception_ptr& failure);

}  // namespace rankfit::detail
