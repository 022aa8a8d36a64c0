#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <rankfit/export.h>

#include <compare>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// A set of OS CPU numbers, 0 to 65,535. A number outside that is an Error of kind input.
class RANKFIT_API CpuSet {
 public:
  struct Range {
    int first = 0;
    int last = 0;  ///< inclusive
    bool operator==(const Range&) const = default;
    auto operator<=>(const Range&) const = default;
  };

  CpuSet() = default;
  CpuSet(std::initializer_list<int> cpus);
  /// The ranges may come in any order and overlap.
  static CpuSet from_ranges(std::vector<Range> ranges);
  /// Reads a list such as "0-7, 64-71". Blank text is the empty set.
  static CpuSet parse(std::string_view list);
  /// Reads the kernel's form, hexadecimal words with the highest first: "0000ffff,00000000".
  static CpuSet parse_mask(std::string_view mask);

  void insert(int cpu) { insert(cpu, cpu); }
  void insert(int first, int last);

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] int size() const;
  /// The lowest and the highest CPU of a set that is not empty.
  [[nodiscard]] int first() const { return ranges_.front().first; }
  [[nodiscard]] int last() const { return ranges_.back().last; }
  [[nodiscard]] bool contains(int cpu) const;
  [[nodiscard]] bool includes(const CpuSet& other) const;
  [[nodiscard]] bool intersects(const CpuSet& other) const;
  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }
  [[nodiscard]] std::vector<int> to_vector() const;

  CpuSet& operator|=(const CpuSet& other);
  [[nodiscard]] CpuSet operator|(const CpuSet& other) const { return CpuSet(*this) |= other; }
  [[nodiscard]] CpuSet operator&(const CpuSet& other) const;
  [[nodiscard]] CpuSet operator-(const CpuSet& other) const;
  bool operator==(const CpuSet&) const = default;
  auto operator<=>(const CpuSet&) const = default;

 private:
  std::vector<Range> ranges_;  // ascending, with a gap between neighbours
};

/// "0-7,64-71"
RANKFIT_API std::string to_string(const CpuSet& cpus);
RANKFIT_API std::ostream& operator<<(std::ostream& out, const CpuSet& cpus);

}  // namespace rankfit

#endif
