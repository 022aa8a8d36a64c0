// A call is counted after it has succeeded. Its arguments are then known to be valid, and the
// counting overlaps with the message's flight.

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "backends/recorder/interface.hpp"
#include "backends/recorder/mpi/collective_volumes.hpp"
#include "backends/recorder/warn.hpp"
#include "core/launch/mpi_family.hpp"
#include "core/launch/record_variables.hpp"

namespace rankfit::recorder {
namespace {

struct Recording {
  int rank = 0;
  JobFile file;
  WorldRanks world_ranks;
  Counts counts;
  std::atomic<bool> lacked_memory = false;
};

/// It lasts from MPI_Init to MPI_Finalize, and has no destructor to run at exit before that.
std::atomic<Recording*> recording = nullptr;

/// MPI builds some functions from others, and a profiler's MPI_Send calls PMPI_Send. Only the
/// outermost call counts.
class Nesting {
 public:
  Nesting() : is_outermost_(!std::exchange(inside_call, true)) {}
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { inside_call = !is_outermost_; }

  [[nodiscard]] bool is_outermost() const { return is_outermost_; }

 private:
  static inline thread_local bool inside_call = false;
  bool is_outermost_;
};

template <class Value>
Value argument(const Call& call, std::size_t index) {
  if constexpr (std::is_same_v<Value, Unused>) {
    return {};
  } else if constexpr (std::is_pointer_v<Value>) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<Value>(call.arguments[index].word);
  } else {
    return static_cast<Value>(call.arguments[index].word);
  }
}

template <class... Parameters>
Volume volume_of(Volume (*describe)(WorldRanks&, Parameters...), WorldRanks& ranks,
                 const Call& call) {
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return describe(ranks, argument<Parameters>(call, index)...);
  }(std::index_sequence_for<Parameters...>());
}

/// No exception may reach the program.
template <class Work>
void with_recording(Work work) {
  Recording* const current = recording.load(std::memory_order_acquire);
  if (current == nullptr) return;
  try {
    work(*current);
  } catch (const std::bad_alloc&) {
    current->lacked_memory = true;
  }
}

template <class Work>
int proceed_and_count(const Call& call, Work work) {
  const Nesting nesting;
  const int code = call.proceed();
  if (code == MPI_SUCCESS && nesting.is_outermost()) with_recording(work);
  return code;
}

int pass_on(const Call& call) { return call.proceed(); }

template <auto describe>
int count_now(const Call& call) {
  return proceed_and_count(
      call, [&](Recording& own) { own.counts.add(volume_of(describe, own.world_ranks, call)); });
}

template <auto describe>
int count_at_start(const Call& call) {
  return proceed_and_count(call, [&](Recording& own) {
    own.counts.remember(*argument<MPI_Request*>(call, call.argument_count - 1),
                        volume_of(describe, own.world_ranks, call));
  });
}

int start_requests(const Call& call, const MPI_Request* requests, int count) {
  if (requests == nullptr || count <= 0) return call.proceed();
  boost::container::small_vector<MPI_Request, 64> before;
  with_recording([&](Recording&) { before.assign(requests, requests + count); });
  return proceed_and_count(call, [&](Recording& own) {
    own.counts.start({before.data(), before.size()}, {requests, before.size()});
  });
}

int start_one(const Call& call) { return start_requests(call, argument<MPI_Request*>(call, 0), 1); }

int start_all(const Call& call) {
  return start_requests(call, argument<MPI_Request*>(call, 1), argument<int>(call, 0));
}

int free_request(const Call& call) {
  if (const auto* const request = argument<MPI_Request*>(call, 0))
    with_recording([&](Recording& own) { own.counts.forget(*request); });
  return call.proceed();
}

/// Another thread may get the handle before the call returns, and an attribute's callback may
/// still use it during the call. So it is forgotten both before and after.
template <class Handle>
int free_handle(const Call& call, void (WorldRanks::*forget)(Handle)) {
  const auto* const pointer = argument<Handle*>(call, 0);
  if (pointer == nullptr) return call.proceed();
  const auto forget_it = [&, handle = *pointer](Recording& own) {
    (own.world_ranks.*forget)(handle);
  };
  with_recording(forget_it);
  const int code = call.proceed();
  with_recording(forget_it);
  return code;
}

int free_communicator(const Call& call) {
  return free_handle(call, &WorldRanks::forget_communicator);
}

int free_window(const Call& call) { return free_handle(call, &WorldRanks::forget_window); }

Part own_part(const Recording& own) {
  if (own.lacked_memory) throw std::runtime_error("a rank ran out of memory");
  return own.counts.part(own.rank);
}

int hand_in_counts(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) {
  const Recording& own = *recording;
  try {
    if (own.rank > 0) own.file.hand_in(own.rank, own_part(own));
  } catch (const std::exception& error) {
    // Rank 0 reports a missing part. The last rank speaks too, in case rank 0 is not recorded.
    if (own.rank == own.file.ranks - 1) {
      warn(STDERR_FILENO,
           "no traffic was recorded: rank %d: %s; start every rank through rankfit record, and "
           "name a file in a folder that all nodes share",
           own.rank, error.what());
    }
  }
  return MPI_SUCCESS;
}

int begin_recording(const Call& call) {
  const int code = call.proceed();
  const char* const output = std::getenv(record_variables::output);
  const char* const parts = std::getenv(record_variables::parts);
  if (code != MPI_SUCCESS || recording != nullptr || output == nullptr || parts == nullptr)
    return code;
  MPI_Comm parent = MPI_COMM_NULL;
  int rank = 0;
  int ranks = 0;
  PMPI_Comm_get_parent(&parent);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // A spawned job has a world of its own, and so has each rank under a launcher of another MPI.
  const bool is_stray = ranks == 1 && std::getenv(record_variables::first_process) == nullptr;
  if (parent != MPI_COMM_NULL || is_stray) return code;
  recording = new Recording{rank, {output, parts, ranks}};
  // MPI_Finalize begins by deleting these attributes, the oldest last. So the counts include what
  // libraries send as they shut down, and are handed in before the ranks wait for one another.
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, hand_in_counts, &key, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  PMPI_Comm_free_keyval(&key);
  return code;
}

int end_recording(const Call& call) {
  const int code = call.proceed();
  const std::unique_ptr<Recording> own(recording.exchange(nullptr));
  if (own == nullptr || own->rank > 0) return code;
  try {
    own->file.write(own_part(*own));
  } catch (const std::exception& error) {
    warn(STDERR_FILENO, "no traffic was recorded: %s", error.what());
  }
  std::error_code ignored;
  std::filesystem::remove_all(own->file.parts_folder, ignored);
  return code;
}

#define RANKFIT_HANDLER(name, arguments, handler) handler,
constexpr Handler handlers[] = {RANKFIT_MPI_CALLS(RANKFIT_HANDLER)};

#if defined(OPEN_MPI)
constexpr mpi::Family own_family = mpi::Family::open_mpi;
#elif defined(MPICH_VERSION)
constexpr mpi::Family own_family = mpi::Family::mpich;
#else
constexpr mpi::Family own_family = mpi::Family::unknown;
#endif

// A wrong number of arguments would corrupt a call, so the table is held to a header that has all
// of its functions.
#if defined(MPICH_VERSION) && MPI_VERSION >= 4 && !defined(MPI_ABI_VERSION)
template <class... Parameters>
constexpr int arguments_of(int (*)(Parameters...)) {
  return sizeof...(Parameters);
}
#undef RANKFIT_EXTENSION
#define RANKFIT_EXTENSION(ROW, name, arguments, handler)
#define RANKFIT_CHECK(name, arguments, handler) static_assert(arguments_of(name) == (arguments));
RANKFIT_MPI_CALLS(RANKFIT_CHECK)
#endif

}  // namespace

extern "C" [[gnu::visibility("default")]] const Handler* rankfit_recorder_handlers(
    const char* release) {
  const bool suits = own_family != mpi::Family::unknown && mpi::family_of(release) == own_family;
  return suits ? handlers : nullptr;
}

}  // namespace rankfit::recorder
