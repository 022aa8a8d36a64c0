#pragma once

#include <rankfit/communicator.hpp>

namespace rankfit::testing {

/// The fibers' stacks, cut from one mapping. A margin below each is checked for overflows.
class Stacks {
 public:
  Stacks(int count, std::size_t bytes_each);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  [[nodiscard]] Bytes stack(int index) const;
  [[nodiscard]] bool overflowed(int index) const;

 private:
  std::size_t page_;
  std::size_t stack_bytes_;
  std::size_t stride_;
  Bytes mapping_;
};

}  // namespace rankfit::testing
