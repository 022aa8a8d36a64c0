#include "transport/consensus.hpp"

#include <boost/core/demangle.hpp>
#include <limits>
#include <rankfit/detail/protocol.hpp>
#include <utility>

#include "base/digest.hpp"
#include "base/fail.hpp"

namespace rankfit::detail {

/// A CollectiveError that tells an enclosing agree() whether it began on this rank. It is outside
/// the anonymous namespace because the testing library holds a second copy of this file, and the
/// two must catch each other's exceptions.
class Converged : public CollectiveError {
 public:
  Converged(const CollectiveError& error, bool began_here)
      : CollectiveError(error), began_here(began_here) {}

  bool began_here;
};

namespace {

template <class Exception>
const Exception* caught_as(const std::exception_ptr& failure) {
  if (!failure) return nullptr;
  try {
    std::rethrow_exception(failure);
  } catch (const Exception& exception) {
    return &exception;
  } catch (...) {
    return nullptr;
  }
}

/// Decides whose error all ranks get. A failed rank's key has this priority in its upper 32 bits
/// and its rank in the lower. The ranks reduce their keys to the least, so the cause of a failure
/// wins over its consequences, and then the lowest rank wins.
enum class FailurePriority : std::uint64_t { own_work_failed, heard_of_failure, collective_failed };
constexpr std::uint64_t no_failure = std::numeric_limits<std::uint64_t>::max();

/// Text of a fixed size, which a rank that is out of memory can still receive.
class BoundedText {
 public:
  BoundedText() = default;
  explicit BoundedText(std::string_view text) {
    std::size_t length = std::min(text.size(), CollectiveError::longest_message);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
    text.copy(letters_.data(), length);
  }
  [[nodiscard]] const char* c_str() const { return letters_.data(); }

 private:
  std::array<char, CollectiveError::longest_message + sizeof(std::uint64_t)> letters_{};
};

struct Report {
  ErrorKind kind = ErrorKind::other;
  int native_code = 0;
  BoundedText message;
};

Report report_of(const std::exception_ptr& failure) {
  const auto* error = caught_as<Error>(failure);
  if (error == nullptr) return {.message = BoundedText(message_of(failure))};
  const auto* relayed = dynamic_cast<const CollectiveError*>(error);
  return {error->kind(), error->native_code(),
          relayed != nullptr ? BoundedText(relayed->message()) : BoundedText(error->what())};
}

template <class Record>
void share(Communicator& ranks, Record& record, int root) {
  ranks.broadcast(std::as_writable_bytes(std::span(&record, 1)), root);
}

std::string describe(const Call& call) {
  if (call.operation == Operation::agree) {
    return call.root == 0 ? "agree" : fmt::format("agree inside {} more", call.root);
  }
  const std::string type = boost::core::demangle(call.type->name());
  if (call.operation == Operation::all_gather) return "all_gather of " + type;
  return fmt::format("{} with root {} of {}", to_string(call.operation), call.root, type);
}

/// Every collective opens with a reduction of this many words. Ranks that call different
/// collectives therefore still make matching calls, and can report the mismatch.
constexpr std::size_t opening_words = 6;
constexpr int operation_shift = 48;
constexpr int version_shift = 32;

}  // namespace

std::string_view message_of(const std::exception_ptr& failure) {
  const auto* exception = caught_as<std::exception>(failure);
  return exception != nullptr ? exception->what() : "an exception that is not a std::exception";
}

Consensus::Consensus(Communicator& ranks, Call call) : ranks_(ranks), call_(call) {
  if (ranks.verdict_) std::rethrow_exception(ranks.verdict_);
  attempt([&] {
    if (!ranks.may_call()) {
      fail(ErrorKind::preflight, "{} was called on a thread that may not communicate",
           to_string(call.operation));
    }
    if (call.operation != Operation::agree && (call.root < 0 || call.root >= ranks.size())) {
      fail(ErrorKind::preflight, "the root of {} is {}, but the ranks are 0 to {}",
           to_string(call.operation), call.root, ranks.size() - 1);
    }
  });
}

bool Consensus::is_opening(std::span<const std::uint64_t> words) {
  return words.size() == opening_words && words[1] == ~words[2] && words[3] == ~words[4];
}

Consensus::Signature Consensus::signature() const {
  return {static_cast<std::uint64_t>(call_.operation) << operation_shift |
              std::uint64_t{protocol_version} << version_shift |
              static_cast<std::uint32_t>(call_.root),
          digest(call_.type->name())};
}

std::uint64_t Consensus::failure_key() const {
  if (!failure_) return no_failure;
  FailurePriority priority = FailurePriority::collective_failed;
  if (call_.operation == Operation::agree) {
    const auto* relayed = caught_as<Converged>(failure_);
    const bool own = relayed == nullptr || relayed->began_here;
    priority = own ? FailurePriority::own_work_failed : FailurePriority::heard_of_failure;
  }
  return static_cast<std::uint64_t>(priority) << 32 | static_cast<std::uint32_t>(ranks_.rank());
}

std::uint64_t Consensus::open(std::uint64_t length) {
  // Reducing a word and its complement to their least gives both the minimum and the maximum.
  const auto [call, type] = signature();
  std::array<std::uint64_t, opening_words> words{failure_key(), call, ~call, type, ~type, ~length};
  ranks_.all_reduce_min(words);
  const auto [least_key, least_call, not_greatest_call, least_type, not_greatest_type,
              not_longest] = words;

  if (least_call != ~not_greatest_call || least_type != ~not_greatest_type) {
    // A rank whose work threw is in agree() while the others are still inside that work.
    if (static_cast<Operation>(least_call >> operation_shift) == Operation::agree) {
      left_agree_ = static_cast<int>(static_cast<std::uint32_t>(least_call));
    }
    if (least_key >> 32 >= static_cast<std::uint64_t>(FailurePriority::collective_failed)) {
      compare_with_first_rank();
      confirm();
    }
  }
  if (least_key != no_failure) raise(least_key);
  return ~not_longest;
}

void Consensus::confirm() {
  std::uint64_t least_key = failure_key();
  ranks_.all_reduce_min({&least_key, 1});
  if (least_key != no_failure) raise(least_key);
}

/// Fails on each rank whose call differs from rank 0's. An earlier failure is dropped, because it
/// may only be a consequence of that difference.
void Consensus::compare_with_first_rank() {
  struct {
    Signature signature;
    BoundedText description;
  } first{signature(), BoundedText()};
  failure_ = nullptr;
  if (ranks_.rank() == 0) attempt([&] { first.description = BoundedText(describe(call_)); });
  share(ranks_, first, 0);
  attempt([&] {
    const auto version = static_cast<std::uint16_t>(first.signature[0] >> version_shift);
    if (version != protocol_version) {
      fail(ErrorKind::protocol, "it speaks version {} of the protocol, but rank 0 speaks {}",
           protocol_version, version);
    }
    if (first.signature != signature()) {
      fail(ErrorKind::preflight, "it called {}, but rank 0 called {}", describe(call_),
           first.description.c_str());
    }
  });
}

void Consensus::raise(std::uint64_t least_key) {
  const auto failed_rank = static_cast<int>(static_cast<std::uint32_t>(least_key));
  const bool here = failed_rank == ranks_.rank();
  Report report = here ? report_of(failure_) : Report{};
  share(ranks_, report, failed_rank);
  const std::exception_ptr verdict = std::make_exception_ptr(
      Converged({report.kind, failed_rank, report.message.c_str(), report.native_code}, here));
  if (left_agree_ && ranks_.open_agrees_ > *left_agree_) {
    ranks_.verdict_ = verdict;
    ranks_.verdict_depth_ = *left_agree_;
  }
  std::rethrow_exception(verdict);
}

void Consensus::end_agree(Communicator& ranks, const std::exception_ptr& failure) {
  const int depth = --ranks.open_agrees_;
  if (ranks.verdict_ && ranks.verdict_depth_ == depth) {
    std::rethrow_exception(std::exchange(ranks.verdict_, nullptr));
  }
  Consensus consensus(ranks, {Operation::agree, depth});
  if (failure) consensus.failure_ = failure;
  consensus.open();
}

void begin_agree(Communicator& ranks) { Consensus::begin_agree(ranks); }

void end_agree(Communicator& ranks, const std::exception_ptr& failure) {
  Consensus::end_agree(ranks, failure);
}

}  // namespace rankfit::detail
