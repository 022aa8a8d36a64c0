#include <algorithm>
#include <cstring>
#include <optional>
#include <rankfit/testing/faults.hpp>

#include "transport/consensus.hpp"

namespace rankfit::testing {
namespace {

using detail::FrameHeader;
using detail::Framing;

bool is_frame(ConstBytes bytes) {
  return bytes.size() >= Framing::overhead &&
         std::memcmp(bytes.data(), &Framing::magic, sizeof Framing::magic) == 0;
}

}  // namespace

/// The faults of one rank that have not yet happened.
class FaultyCommunicator::Script {
 public:
  Script(const std::vector<Fault>& faults, int rank) {
    std::copy_if(faults.begin(), faults.end(), std::back_inserter(ahead_),
                 [&](const Fault& fault) { return fault.rank == rank; });
  }

  void begin_step() {
    ++steps;
    left_ = left_ || take(FaultKind::leave);
    if (left_) throw RankLeft();
  }

  std::optional<Fault> take(FaultKind kind) {
    const auto due = std::find_if(ahead_.begin(), ahead_.end(), [&](const Fault& fault) {
      return fault.kind == kind && fault.step < steps;
    });
    if (due == ahead_.end()) return std::nullopt;
    const Fault fault = *due;
    ahead_.erase(due);
    ++strikes;
    return fault;
  }

  /// Both ends have fixed the transfer's length, so a frame is shortened or lengthened by shifting
  /// the bytes after its header.
  void damage(Bytes bytes) {
    if (!is_frame(bytes)) return;
    const Bytes rest = bytes.subspan(sizeof(FrameHeader));
    if (const auto fault = take(FaultKind::corrupt_header)) {
      bytes[static_cast<unsigned>(fault->byte) % sizeof(FrameHeader)] ^= std::byte{0x01};
    } else if (take(FaultKind::shorten_frame)) {
      *std::shift_left(rest.begin(), rest.end(), 1) = {};
    } else if (take(FaultKind::lengthen_frame)) {
      std::shift_right(rest.begin(), rest.end(), 1);
    }
  }

  int steps = 0;
  int strikes = 0;

 private:
  std::vector<Fault> ahead_;
  bool left_ = false;
};

FaultyCommunicator::FaultyCommunicator(Communicator& inner, const std::vector<Fault>& faults)
    : inner_(inner), script_(std::make_shared<Script>(faults, inner.rank())) {}

FaultyCommunicator::FaultyCommunicator(std::unique_ptr<Communicator> part,
                                       std::shared_ptr<Script> script)
    : owned_(std::move(part)), inner_(*owned_), script_(std::move(script)) {}

FaultyCommunicator::~FaultyCommunicator() = default;

int FaultyCommunicator::strikes() const { return script_->strikes; }

int FaultyCommunicator::steps() const { return script_->steps; }

std::unique_ptr<Communicator> FaultyCommunicator::split_by_node() {
  script_->begin_step();
  return std::unique_ptr<Communicator>(new FaultyCommunicator(inner_.split_by_node(), script_));
}

void FaultyCommunicator::all_reduce_min(std::span<std::uint64_t> words) {
  script_->begin_step();
  // A mismatch takes at least two ranks, so this fault is skipped on a communicator of one.
  if (detail::Consensus::is_opening(words) && size() > 1 && script_->take(FaultKind::stray_call)) {
    detail::Consensus(*this, {detail::Operation::gather, 0, &typeid(Fault)}).open();
  }
  inner_.all_reduce_min(words);
}

void FaultyCommunicator::broadcast(Bytes bytes, int root) {
  script_->begin_step();
  if (rank() == root) script_->damage(bytes);
  inner_.broadcast(bytes, root);
  if (rank() != root) script_->damage(bytes);
}

void FaultyCommunicator::scatter(std::span<const ConstBytes> parts, Bytes own, int root) {
  script_->begin_step();
  inner_.scatter(parts, own, root);
}

void FaultyCommunicator::gather(ConstBytes own, std::span<const Bytes> parts, int root) {
  script_->begin_step();
  inner_.gather(own, parts, root);
}

void FaultyCommunicator::scatter_even(ConstBytes all, Bytes own, int root) {
  script_->begin_step();
  inner_.scatter_even(all, own, root);
  script_->damage(own);
}

void FaultyCommunicator::gather_even(ConstBytes own, Bytes all, int root) {
  script_->begin_step();
  std::vector<std::byte> sent(own.begin(), own.end());
  script_->damage(sent);
  inner_.gather_even(sent, all, root);
}

void FaultyCommunicator::all_gather(std::span<const Bytes> parts) {
  script_->begin_step();
  inner_.all_gather(parts);
}

}  // namespace rankfit::testing
