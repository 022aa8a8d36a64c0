#include "transport/frame.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/fail.hpp"

namespace rankfit::detail {
namespace {

/// All bytes of this mark differ, so a frame that has lost or gained bytes cannot end with it.
constexpr std::uint64_t end_mark = 0xf1e2'd3c4'b5a6'9788;

}  // namespace

std::string_view to_string(Operation operation) {
  constexpr std::array names{"agree", "broadcast", "scatter", "gather", "all_gather"};
  return names.at(static_cast<std::size_t>(operation));
}

void Framing::write(Bytes frame, ConstBytes payload) const {
  const FrameHeader header{magic, protocol_version, static_cast<std::uint16_t>(operation_),
                           payload.size()};
  const std::uint64_t end = end_mark ^ header.length;
  std::memset(frame.data(), 0, size());
  std::memcpy(frame.data(), &header, sizeof header);
  if (holds_payloads()) std::copy(payload.begin(), payload.end(), frame.data() + sizeof header);
  std::memcpy(frame.data() + size() - sizeof end, &end, sizeof end);
}

std::uint64_t Framing::check(ConstBytes frame) const {
  if (frame.size() != size()) {
    fail(ErrorKind::protocol, "a frame has {} bytes, not {}", frame.size(), size());
  }
  FrameHeader header{};
  std::uint64_t end = 0;
  std::memcpy(&header, frame.data(), sizeof header);
  std::memcpy(&end, frame.last(sizeof end).data(), sizeof end);
  if (header.magic != magic || header.operation != static_cast<std::uint16_t>(operation_)) {
    fail(ErrorKind::protocol, "a frame is of the wrong kind for {}", to_string(operation_));
  }
  if (header.version != protocol_version) {
    fail(ErrorKind::protocol, "a frame is of version {}, not {}", header.version, protocol_version);
  }
  if (header.length > longest_ || end != (end_mark ^ header.length)) {
    fail(ErrorKind::protocol, "a frame does not have the length that its header gives");
  }
  return header.length;
}

}  // namespace rankfit::detail
