#include <algorithm>
#include <rankfit/detail/wire.hpp>

#include "base/fail.hpp"

namespace rankfit::detail {

void WireWriter::write(const void* data, std::size_t length) {
  const auto* first = static_cast<const std::byte*>(data);
  bytes_.insert(bytes_.end(), first, first + length);
}

void WireWriter::write_count(std::uint64_t elements) {
  write(&elements, sizeof elements);
  elements_ += elements;
}

void WireWriter::finish() {
  if (bytes_.size() < elements_) bytes_.resize(elements_);
}

void WireReader::read(void* data, std::size_t length) {
  if (length > bytes_.size() - position_) {
    fail(ErrorKind::wire, "its {} bytes end too soon", bytes_.size());
  }
  std::copy_n(bytes_.data() + position_, length, static_cast<std::byte*>(data));
  position_ += length;
}

std::uint64_t WireReader::read_count() {
  std::uint64_t elements = 0;
  read(&elements, sizeof elements);
  if (elements > bytes_.size() - elements_) {
    fail(ErrorKind::wire, "its {} bytes cannot hold {} elements", bytes_.size(), elements);
  }
  elements_ += elements;
  return elements;
}

void WireReader::finish() const {
  const std::uint64_t used = std::max<std::uint64_t>(position_, elements_);
  if (used != bytes_.size()) {
    fail(ErrorKind::wire, "only {} of its {} bytes were read", used, bytes_.size());
  }
}

}  // namespace rankfit::detail
