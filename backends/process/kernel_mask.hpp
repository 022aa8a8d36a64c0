#pragma once

#include <bit>
#include <limits>
#include <span>
#include <vector>

namespace rankfit {

/// A set of CPUs or NUMA nodes as system calls take it: a bit for each, of any length.
class KernelMask {
 public:
  explicit KernelMask(std::size_t bits) : words_((bits + word_bits - 1) / word_bits) {}
  explicit KernelMask(std::span<const int> ascending)
      : KernelMask(ascending.empty() ? 1 : ascending.back() + 1) {
    for (const int member : ascending) words_[member / word_bits] |= 1UL << (member % word_bits);
  }

  [[nodiscard]] unsigned long* data() { return words_.data(); }
  [[nodiscard]] std::size_t bytes() const { return words_.size() * sizeof(unsigned long); }
  [[nodiscard]] std::size_t bits() const { return words_.size() * word_bits; }
  void fill() { words_.assign(words_.size(), ~0UL); }
  void clear() { words_.assign(words_.size(), 0); }

  [[nodiscard]] std::vector<int> members() const {
    std::vector<int> ascending;
    for (std::size_t index = 0; index < words_.size(); ++index) {
      for (unsigned long word = words_[index]; word != 0; word &= word - 1) {
        ascending.push_back(static_cast<int>(index * word_bits) + std::countr_zero(word));
      }
    }
    return ascending;
  }

 private:
  static constexpr std::size_t word_bits = std::numeric_limits<unsigned long>::digits;
  std::vector<unsigned long> words_;
};

}  // namespace rankfit
