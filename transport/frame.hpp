#pragma once

#include <rankfit/communicator.hpp>

namespace rankfit::detail {

/// Raise this whenever ranks of two releases could misread each other.
inline constexpr std::uint8_t protocol_version = 1;

enum class Operation : std::uint8_t { agree, broadcast, scatter, gather, all_gather };

std::string_view to_string(Operation operation);

struct FrameHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t operation;
  std::uint64_t length;
};

/// The frames of one collective, which all have one size: a header, room for the longest payload,
/// and an end mark that shows bytes lost or gained. Long payloads travel after their frames.
class Framing {
 public:
  static constexpr std::uint32_t magic = 0x74'69'66'72;
  static constexpr std::size_t longest_inside = 1024;
  static constexpr std::size_t overhead = sizeof(FrameHeader) + sizeof(std::uint64_t);
  static constexpr std::size_t largest = overhead + longest_inside;

  Framing(Operation operation, std::uint64_t longest_payload)
      : operation_(operation), longest_(longest_payload) {}

  [[nodiscard]] bool holds_payloads() const { return longest_ <= longest_inside; }
  [[nodiscard]] std::size_t size() const { return overhead + (holds_payloads() ? longest_ : 0); }
  /// One of the frames that lie end to end in `frames`.
  [[nodiscard]] Bytes nth(Bytes frames, std::size_t index) const {
    return frames.subspan(index * size(), size());
  }

  void write(Bytes frame, ConstBytes payload) const;
  /// The length of the frame's payload. A damaged frame is an Error of kind protocol.
  [[nodiscard]] std::uint64_t check(ConstBytes frame) const;

 private:
  Operation operation_;
  std::uint64_t longest_;
};

}  // namespace rankfit::detail
