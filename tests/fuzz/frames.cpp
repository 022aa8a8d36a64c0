// links: rankfit_transport
#include <algorithm>
#include <rankfit/collectives.hpp>

#include "transport/frame.hpp"

namespace {

struct Message {
  std::vector<std::vector<std::string>> table;
  std::optional<std::vector<double>> numbers;
  std::vector<bool> flags;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(table, numbers, flags);
  }
};

void read_frame(rankfit::ConstBytes bytes) {
  using rankfit::detail::Framing;
  if (bytes.size() < Framing::overhead) return;
  const std::size_t room = bytes.size() - Framing::overhead;
  if (Framing(rankfit::detail::Operation::gather, room).check(bytes) > room) __builtin_trap();
}

void read_payload(rankfit::ConstBytes bytes) {
  rankfit::detail::CargoOf<Message> cargo;
  std::ranges::copy(bytes, cargo.make_room(cargo.own, bytes.size()).begin());
  cargo.decode(cargo.own);
  if (cargo.encode(cargo.own).size() != bytes.size()) __builtin_trap();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto read : {read_frame, read_payload}) {
    try {
      read(std::as_bytes(std::span(data, size)));
    } catch (const rankfit::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
  }
  return 0;
}
