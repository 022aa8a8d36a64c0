// Each function is defined under both of its names, because the Fortran bindings call PMPI_*.

#include <atomic>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>

#include "backends/recorder/interface.hpp"
#include "backends/recorder/preload/job_warnings.hpp"
#include "backends/recorder/preload/load_recorder.hpp"
#include "backends/recorder/preload/mpi_library.hpp"
#include "backends/recorder/preload/weak_references.hpp"

namespace rankfit::recorder {
namespace {

struct EntryPoint {
  Function function;
  const char* name;
  std::atomic<void*> next = nullptr;
};

std::atomic<const Handler*> handlers = nullptr;

/// Returns false if there is no MPI to ask.
bool prepare_for(Function function) {
  static std::atomic_flag has_started;
  if (function == Function::MPI_Finalize) {
    expect_finalize(false);
    return true;
  }
  if (!expose_mpi_library()) return false;
  clear_weak_references_to_missing_functions();
  if (function != Function::MPI_Initialized && !has_started.test_and_set())
    handlers = load_recorder();
  return true;
}

[[gnu::noinline]] int intercept(EntryPoint& entry, Call& call) {
  if (entry.function <= Function::MPI_Finalize) [[unlikely]] {
    // Some serial programs take the mere presence of this function for a reason to call it.
    if (!prepare_for(entry.function) && entry.function == Function::MPI_Initialized) {
      *reinterpret_cast<int*>(call.arguments[0].word) = 0;  // NOLINT(performance-no-int-to-ptr)
      return 0;
    }
  }
  call.next = entry.next.load(std::memory_order_relaxed);
  if (call.next == nullptr) [[unlikely]]
    entry.next = call.next = next_definition(entry.name);
  const Handler* const table = handlers.load(std::memory_order_acquire);
  return table == nullptr ? call.proceed() : table[static_cast<int>(entry.function)](call);
}

}  // namespace

#define RANKFIT_ARGUMENT(z, index, data) \
  Argument { word##index }
#define RANKFIT_DEFINE(name, function, count)                                                  \
  extern "C" [[gnu::visibility("default")]] int name(BOOST_PP_ENUM_PARAMS(count, Word word)) { \
    static constinit EntryPoint entry{Function::function, #name};                              \
    Call call{nullptr, count, {{BOOST_PP_ENUM(count, RANKFIT_ARGUMENT, )}}};                   \
    return intercept(entry, call);                                                             \
  }
#define RANKFIT_ROW(name, count, handler) \
  RANKFIT_DEFINE(name, name, count)       \
  RANKFIT_DEFINE(P##name, name, count)
RANKFIT_MPI_CALLS(RANKFIT_ROW)  // NOLINT(readability-identifier-naming)

}  // namespace rankfit::recorder
