#pragma once

// The cereal archives behind <rankfit/collectives.hpp>. They differ from cereal's binary archives
// in one rule: a value holds no more container elements than its encoding has bytes. So a reader
// can refuse a length before a container allocates for it.

#include <cereal/cereal.hpp>
#include <rankfit/communicator.hpp>
#include <type_traits>
#include <vector>

namespace rankfit::detail {

class RANKFIT_API WireWriter
    : public cereal::OutputArchive<WireWriter, cereal::AllowEmptyClassElision> {
 public:
  explicit WireWriter(std::vector<std::byte>& bytes) : OutputArchive(this), bytes_(bytes) {}

  void write(const void* data, std::size_t length);
  void write_count(std::uint64_t elements);
  /// Pads the encoding if elements without content would break the rule.
  void finish();

 private:
  std::vector<std::byte>& bytes_;
  std::uint64_t elements_ = 0;
};

class RANKFIT_API WireReader
    : public cereal::InputArchive<WireReader, cereal::AllowEmptyClassElision> {
 public:
  explicit WireReader(ConstBytes bytes) : InputArchive(this), bytes_(bytes) {}

  void read(void* data, std::size_t length);
  std::uint64_t read_count();
  /// Fails if bytes are left over.
  void finish() const;

 private:
  ConstBytes bytes_;
  std::size_t position_ = 0;
  std::uint64_t elements_ = 0;
};

template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
void save(WireWriter& writer, const T& number) {
  writer.write(&number, sizeof number);
}

template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
void load(WireReader& reader, T& number) {
  std::conditional_t<std::is_same_v<T, bool>, unsigned char, T> stored{};
  reader.read(&stored, sizeof stored);
  number = static_cast<T>(stored);
}

template <class T>
void save(WireWriter& writer, const cereal::SizeTag<T>& tag) {
  writer.write_count(tag.size);
}

template <class T>
void load(WireReader& reader, cereal::SizeTag<T>& tag) {
  tag.size = reader.read_count();
}

template <class T>
void save(WireWriter& writer, const cereal::BinaryData<T>& block) {
  writer.write(block.data, block.size);
}

template <class T>
void load(WireReader& reader, cereal::BinaryData<T>& block) {
  reader.read(block.data, block.size);
}

template <class T>
void save(WireWriter& writer, const cereal::NameValuePair<T>& named) {
  writer(named.value);
}

template <class T>
void load(WireReader& reader, cereal::NameValuePair<T>& named) {
  reader(named.value);
}

}  // namespace rankfit::detail

CEREAL_REGISTER_ARCHIVE(rankfit::detail::WireWriter)
CEREAL_REGISTER_ARCHIVE(rankfit::detail::WireReader)
CEREAL_SETUP_ARCHIVE_TRAITS(rankfit::detail::WireReader, rankfit::detail::WireWriter)
