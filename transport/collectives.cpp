// Each collective opens with one reduction, moves frames, and closes with another. Payloads too
// long for their frames take two more calls: one confirms that the receivers have found the memory,
// and one moves the bytes. Between two calls a rank does only local work, inside attempt(), so all
// ranks make the same calls whatever fails.

#include <algorithm>
#include <limits>
#include <memory>
#include <rankfit/detail/protocol.hpp>
#include <tuple>
#include <vector>

#include "base/fail.hpp"
#include "transport/consensus.hpp"

namespace rankfit::detail {
namespace {

using FrameSpace = std::array<std::byte, Framing::largest>;

/// Left uninitialised, so that the part which short frames do not need is never paged in.
class FrameList {
 public:
  void allocate(int count, std::size_t frame_size) {
    memory_ = std::make_unique_for_overwrite<std::byte[]>(count * frame_size);
    count_ = count;
  }
  [[nodiscard]] Bytes bytes(const Framing& framing) const {
    return {memory_.get(), count_ * framing.size()};
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
  std::size_t count_ = 0;
};

template <class Work>
decltype(auto) on_the_wire(std::string_view verb, Work&& work) {
  try {
    return work();
  } catch (...) {
    fail(ErrorKind::wire, "cannot {} a value: {}", verb, message_of(std::current_exception()));
  }
}

Bytes encode(Cargo& cargo, int place) {
  return on_the_wire("encode", [&] { return cargo.encode(place); });
}

void decode(Cargo& cargo, int place) {
  on_the_wire("decode", [&] { cargo.decode(place); });
}

Bytes make_room(Cargo& cargo, int place, std::uint64_t length) {
  const Bytes room = on_the_wire("make room for", [&] { return cargo.make_room(place, length); });
  if (room.size() != length) fail(ErrorKind::wire, "{} bytes do not fit the value's type", length);
  return room;
}

/// Makes room for a frame's payload, and fills it if the frame holds the payload.
Bytes unpack(const Framing& framing, ConstBytes frame, Cargo& cargo, int place) {
  const Bytes room = make_room(cargo, place, framing.check(frame));
  if (framing.holds_payloads()) {
    std::copy_n(frame.data() + sizeof(FrameHeader), room.size(), room.data());
  }
  return room;
}

/// unpack() for the frames of all ranks. A rank's own frame is only checked: its value is moved,
/// not decoded.
std::vector<Bytes> unpack_list(const Framing& framing, Bytes frames, Cargo& cargo,
                               const Communicator& ranks) {
  std::vector<Bytes> rooms(ranks.size());
  std::ignore = framing.check(framing.nth(frames, ranks.rank()));
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank != ranks.rank()) rooms[rank] = unpack(framing, framing.nth(frames, rank), cargo, rank);
  }
  return rooms;
}

void decode_list(Cargo& cargo, const Communicator& ranks) {
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank != ranks.rank()) decode(cargo, rank);
  }
  cargo.move(Cargo::own, ranks.rank());
}

void check_only_root_gives(bool is_root, bool given, std::string_view what) {
  if (is_root && !given) fail(ErrorKind::preflight, "the root gave no {}", what);
  if (given && !is_root) fail(ErrorKind::preflight, "only the root may give the {}", what);
}

void all_gather_short(Communicator& ranks, Cargo& cargo, Consensus& consensus,
                      const Framing& framing, ConstBytes payload) {
  FrameList frames;
  consensus.attempt([&] { frames.allocate(ranks.size(), framing.size()); });
  consensus.confirm();
  FrameSpace space;
  const Bytes frame = framing.nth(space, 0);
  framing.write(frame, payload);
  ranks.gather_even(frame, ranks.rank() == 0 ? frames.bytes(framing) : Bytes(), 0);
  ranks.broadcast(frames.bytes(framing), 0);
  consensus.attempt([&] { unpack_list(framing, frames.bytes(framing), cargo, ranks); });
}

/// The lengths are exchanged in a reduction here, because sending frames would take one more call.
void all_gather_long(Communicator& ranks, Cargo& cargo, Consensus& consensus,
                     std::span<std::uint64_t> lengths, Bytes payload) {
  lengths[ranks.rank()] = payload.size();
  ranks.all_reduce_min(lengths);
  std::vector<Bytes> parts;
  consensus.attempt([&] {
    for (int rank = 0; rank < ranks.size(); ++rank) {
      parts.push_back(rank == ranks.rank() ? payload : make_room(cargo, rank, lengths[rank]));
    }
  });
  consensus.confirm();
  ranks.all_gather(parts);
}

}  // namespace

void broadcast(Communicator& ranks, Cargo& cargo, bool given, int root) {
  Consensus consensus(ranks, {Operation::broadcast, root, &cargo.type()});
  const bool is_root = ranks.rank() == root;
  Bytes payload;
  consensus.attempt([&] {
    check_only_root_gives(is_root, given, "value to broadcast");
    if (is_root && ranks.size() > 1) payload = encode(cargo, Cargo::own);
  });
  const Framing framing(Operation::broadcast, consensus.open(payload.size()));

  FrameSpace space;
  const Bytes frame = framing.nth(space, 0);
  if (is_root) framing.write(frame, payload);
  ranks.broadcast(frame, root);
  consensus.attempt([&] {
    if (is_root) {
      std::ignore = framing.check(frame);
    } else {
      payload = unpack(framing, frame, cargo, Cargo::own);
    }
  });
  if (!framing.holds_payloads()) {
    consensus.confirm();
    ranks.broadcast(payload, root);
  }
  if (!is_root) consensus.attempt([&] { decode(cargo, Cargo::own); });
  consensus.confirm();
}

void scatter(Communicator& ranks, Cargo& cargo, std::optional<std::size_t> shards, int root) {
  Consensus consensus(ranks, {Operation::scatter, root, &cargo.type()});
  const bool is_root = ranks.rank() == root;
  std::vector<ConstBytes> payloads;
  std::size_t longest = 0;
  FrameList frames;
  consensus.attempt([&] {
    check_only_root_gives(is_root, shards.has_value(), "shards to scatter");
    if (!is_root) return;
    if (*shards != static_cast<std::size_t>(ranks.size())) {
      fail(ErrorKind::preflight, "scatter needs one shard a rank: {}, not {}", ranks.size(),
           *shards);
    }
    cargo.make_list(ranks.size());
    for (int rank = 0; rank < ranks.size(); ++rank) {
      payloads.emplace_back(rank == root ? Bytes() : encode(cargo, rank));
      longest = std::max(longest, payloads.back().size());
    }
    frames.allocate(ranks.size(), Framing(Operation::scatter, longest).size());
  });
  const Framing framing(Operation::scatter, consensus.open(longest));

  for (std::size_t rank = 0; rank < payloads.size(); ++rank) {
    framing.write(framing.nth(frames.bytes(framing), rank), payloads[rank]);
  }
  FrameSpace space;
  const Bytes frame = framing.nth(space, 0);
  ranks.scatter_even(frames.bytes(framing), frame, root);
  Bytes room;
  consensus.attempt([&] {
    if (is_root) {
      std::ignore = framing.check(frame);
    } else {
      room = unpack(framing, frame, cargo, Cargo::own);
    }
  });
  if (!framing.holds_payloads()) {
    consensus.confirm();
    ranks.scatter(payloads, room, root);
  }
  consensus.attempt([&] { is_root ? cargo.move(root, Cargo::own) : decode(cargo, Cargo::own); });
  consensus.confirm();
}

void gather(Communicator& ranks, Cargo& cargo, int root) {
  Consensus consensus(ranks, {Operation::gather, root, &cargo.type()});
  const bool is_root = ranks.rank() == root;
  Bytes payload;
  FrameList frames;
  consensus.attempt([&] {
    if (is_root) {
      cargo.make_list(ranks.size());
      frames.allocate(ranks.size(), Framing::largest);
    } else {
      payload = encode(cargo, Cargo::own);
    }
  });
  const Framing framing(Operation::gather, consensus.open(payload.size()));

  FrameSpace space;
  const Bytes frame = framing.nth(space, 0);
  framing.write(frame, payload);
  ranks.gather_even(frame, frames.bytes(framing), root);
  std::vector<Bytes> rooms;
  if (is_root) {
    consensus.attempt([&] { rooms = unpack_list(framing, frames.bytes(framing), cargo, ranks); });
  }
  if (!framing.holds_payloads()) {
    consensus.confirm();
    ranks.gather(payload, rooms, root);
  }
  if (is_root) consensus.attempt([&] { decode_list(cargo, ranks); });
  consensus.confirm();
}

void all_gather(Communicator& ranks, Cargo& cargo) {
  Consensus consensus(ranks, {Operation::all_gather, 0, &cargo.type()});
  Bytes payload;
  std::vector<std::uint64_t> lengths;
  consensus.attempt([&] {
    cargo.make_list(ranks.size());
    lengths.assign(ranks.size(), std::numeric_limits<std::uint64_t>::max());
    if (ranks.size() > 1) payload = encode(cargo, Cargo::own);
  });
  const Framing framing(Operation::all_gather, consensus.open(payload.size()));

  if (framing.holds_payloads()) {
    all_gather_short(ranks, cargo, consensus, framing, payload);
  } else {
    all_gather_long(ranks, cargo, consensus, lengths, payload);
  }
  consensus.attempt([&] { decode_list(cargo, ranks); });
  consensus.confirm();
}

}  // namespace rankfit::detail
