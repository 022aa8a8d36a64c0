#pragma once

#include <array>
#include <cereal/types/array.hpp>
#include <cereal/types/complex.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <complex>
#include <optional>
#include <rankfit/detail/protocol.hpp>
#include <rankfit/detail/wire.hpp>
#include <string>
#include <utility>
#include <vector>

namespace rankfit::detail {

/// Whether an object can be sent as its bytes. A type's own serialiser is never bypassed, and views
/// such as std::string_view, which are not aggregates, do not compile.
template <class T>
inline constexpr bool is_plain =
    (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T> ||
    (std::is_aggregate_v<T> && std::is_trivially_copyable_v<T> &&
     !cereal::traits::is_output_serializable<T, WireWriter>::value);
template <class T, std::size_t count>
inline constexpr bool is_plain<std::array<T, count>> = is_plain<T>;
template <class T>
inline constexpr bool is_plain<std::complex<T>> = is_plain<T>;

template <class T>
inline constexpr bool is_plain_sequence = false;
template <class T, class Allocator>
inline constexpr bool is_plain_sequence<std::vector<T, Allocator>> = is_plain<T>;
template <class T, class Traits, class Allocator>
inline constexpr bool is_plain_sequence<std::basic_string<T, Traits, Allocator>> = true;

/// Plain data is sent from, and received into, the value itself; the rest goes through cereal.
template <class T>
class CargoOf final : public Cargo {
 public:
  std::optional<T> value;
  std::vector<T> list;

  [[nodiscard]] const std::type_info& type() const override { return typeid(T); }

  void make_list(int ranks) override {
    list.resize(ranks);
    if constexpr (!direct) list_bytes_.resize(ranks);
  }

  void move(int from, int to) override {
    if (from == own) {
      list[to] = std::move(*value);
    } else {
      value.emplace(std::move(list[from]));
    }
  }

  Bytes encode(int place) override {
    if constexpr (direct) {
      return bytes_of(at(place));
    } else {
      WireWriter writer(encoding(place));
      writer(place == own ? std::as_const(*value) : std::as_const(list)[place]);
      writer.finish();
      return encoding(place);
    }
  }

  Bytes make_room(int place, std::size_t length) override {
    if constexpr (direct) {
      if (place == own && !value) value.emplace();
      if constexpr (is_plain_sequence<T>) at(place).resize(length / sizeof(typename T::value_type));
      return bytes_of(at(place));
    } else {
      encoding(place).resize(length);
      return encoding(place);
    }
  }

  void decode(int place) override {
    if constexpr (!direct) {
      const std::vector<std::byte> bytes = std::move(encoding(place));
      T decoded{};
      WireReader reader(bytes);
      reader(decoded);
      reader.finish();
      if (place == own) {
        value.emplace(std::move(decoded));
      } else {
        list[place] = std::move(decoded);
      }
    }
  }

 private:
  static constexpr bool direct = is_plain<T> || is_plain_sequence<T>;

  static Bytes bytes_of(T& data) {
    if constexpr (is_plain<T>) {
      return std::as_writable_bytes(std::span(&data, 1));
    } else {
      return std::as_writable_bytes(std::span(data));
    }
  }

  T& at(int place) { return place == own ? *value : list[place]; }
  std::vector<std::byte>& encoding(int place) {
    return place == own ? value_bytes_ : list_bytes_[place];
  }

  std::vector<std::byte> value_bytes_;
  std::vector<std::vector<std::byte>> list_bytes_;
};

}  // namespace rankfit::detail
