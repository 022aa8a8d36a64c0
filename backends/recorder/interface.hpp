#pragma once

// What the preloaded library and a recorder share.
//
// The preloaded library enters every process, before anyone knows which MPI that will use, so it
// has no mpi.h. It can pass on the arguments of any MPI, because each is an integer or a pointer,
// and takes one register or stack slot. At MPI_Init it loads the recorder that was built for the
// program's MPI, and only that looks into the arguments.

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "backends/recorder/calls.hpp"

namespace rankfit::recorder {

using Word = std::uintptr_t;

enum class Function {
#define RANKFIT_ROW(name, arguments, handler) name,
  RANKFIT_MPI_CALLS(RANKFIT_ROW)
#undef RANKFIT_ROW
};

struct Argument {
  /// Zeros would have the compiler clear the whole Call, by an instruction that is slow to start.
  Word word = ~Word{0};
};

struct Call {
  void* next;  ///< the function that the program would have called
  std::size_t argument_count;
  std::array<Argument, 13> arguments;

  /// A function ignores the words after its last argument.
  [[nodiscard]] int proceed() const {
    const auto call_next = [this](auto... each) {
      return reinterpret_cast<int (*)(decltype(each.word)...)>(next)(each.word...);
    };
    return std::apply(call_next, arguments);
  }
};

/// Lets the call proceed, and returns its result.
using Handler = int (*)(const Call& call);

/// The one function that a recorder exports. It returns a handler for each Function, or null if it
/// was built for another family than that of `release`.
using RecorderEntry = const Handler*(const char* release);
inline constexpr const char* recorder_entry = "rankfit_recorder_handlers";

}  // namespace rankfit::recorder
