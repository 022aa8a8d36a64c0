#pragma once

#include <cstdint>
#include <initializer_list>

namespace rankfit {

/// A set of up to 32 enumerators, for constant tables.
template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= std::uint32_t{1} << static_cast<int>(member);
  }

  [[nodiscard]] constexpr bool has(Enum member) const { return !(*this & EnumSet{member}).empty(); }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

  friend constexpr EnumSet operator|(EnumSet one, EnumSet other) {
    one.bits_ |= other.bits_;
    return one;
  }
  friend constexpr EnumSet operator&(EnumSet one, EnumSet other) {
    one.bits_ &= other.bits_;
    return one;
  }
  bool operator==(const EnumSet&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bits_);
  }

 private:
  std::uint32_t bits_ = 0;
};

}  // namespace rankfit
