#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <memory>
#include <rankfit/communicator.hpp>
#include <stdexcept>
#include <vector>

namespace rankfit::testing {

enum class FaultKind {
  corrupt_header,  ///< a byte of a frame's header changes
  shorten_frame,   ///< a frame loses a byte
  lengthen_frame,  ///< a frame gains a byte
  stray_call,      ///< the rank opens a different collective from the one that it was asked for
  leave,           ///< this and all later calls of the rank throw RankLeft
};

/// Strikes once, at the first call from `step` on that gives it the chance. A rank's Communicator
/// calls are numbered from 0, those on its split Communicators included.
struct Fault {
  FaultKind kind = FaultKind::leave;
  int rank = 0;
  int step = 0;
  int byte = 0;  ///< which one of the header corrupt_header changes, modulo their number
};

/// No std::exception, so that it passes the handlers of the program under test.
struct RANKFIT_API RankLeft{};

/// Wraps any Communicator, a real one too, and injects the faults that name its rank.
class RANKFIT_API FaultyCommunicator final : public Communicator {
 public:
  FaultyCommunicator(Communicator& inner, const std::vector<Fault>& faults);
  ~FaultyCommunicator() override;

  /// How many faults have struck this rank.
  [[nodiscard]] int strikes() const;
  /// How many calls this rank has made.
  [[nodiscard]] int steps() const;

  [[nodiscard]] int rank() const override { return inner_.rank(); }
  [[nodiscard]] int size() const override { return inner_.size(); }
  [[nodiscard]] bool may_call() const override { return inner_.may_call(); }
  [[nodiscard]] std::unique_ptr<Communicator> split_by_node() override;
  void all_reduce_min(std::span<std::uint64_t> words) override;
  void broadcast(Bytes bytes, int root) override;
  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override;
  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override;
  void scatter_even(ConstBytes all, Bytes own, int root) override;
  void gather_even(ConstBytes own, Bytes all, int root) override;
  void all_gather(std::span<const Bytes> parts) override;

 private:
  class Script;

  FaultyCommunicator(std::unique_ptr<Communicator> part, std::shared_ptr<Script> script);

  std::unique_ptr<Communicator> owned_;
  Communicator& inner_;
  std::shared_ptr<Script> script_;
};

/// A value whose serialiser throws on demand.
template <class T>
struct Brittle {
  T value{};
  bool fails_to_encode = false;
  bool fails_to_decode = false;

  template <class Archive>
  void save(Archive& archive) const {
    if (fails_to_encode) throw std::runtime_error("it is brittle");
    archive(value, fails_to_decode);
  }

  template <class Archive>
  void load(Archive& archive) {
    archive(value, fails_to_decode);
    if (fails_to_decode) throw std::runtime_error("it is brittle");
  }
};

}  // namespace rankfit::testing

#endif
