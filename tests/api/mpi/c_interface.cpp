#include "tests/api/mpi/c_interface.hpp"

#include <rankfit/rankfit.h>
#include <sched.h>

#include <rankfit/live_topology.hpp>
#include <rankfit/mpi.hpp>

#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

struct Call {
  explicit Call(int flags, MPI_Comm comm = MPI_COMM_WORLD)
      : status(rankfit_place(comm, flags, &handle)) {}
  explicit Call(const std::vector<OptionSetting>& settings) {
    rankfit_options* options = nullptr;
    rankfit_options_create(&options);
    for (const auto& [name, value] : settings)
      rankfit_options_set(options, name.c_str(), value.c_str());
    status = rankfit_place_with(MPI_COMM_WORLD, options, &handle);
    rankfit_options_free(options);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { rankfit_free(handle); }

  [[nodiscard]] bool says(std::string_view words) const {
    return std::string_view(rankfit_error_message(handle)).find(words) != std::string_view::npos;
  }

  rankfit_placement* handle = nullptr;
  int status;
};

template <class Item, class Same>
void expect_list(int count, const std::vector<Item>& items, const std::string& name, Same same) {
  expect(count == std::ssize(items), "C counts the " + name);
  for (int i = 0; i < count; ++i) expect(same(i, items[i]), "C reads the " + name);
}

void check_getters() {
  const Placement wanted = place(MPI_COMM_WORLD);
  const Call call(0);
  const rankfit_placement* const got = call.handle;
  expect(call.status == RANKFIT_SUCCESS && *rankfit_error_message(got) == '\0', "C places");
  expect(rankfit_local_rank(got) == wanted.local_rank, "C reads the local rank");
  expect(rankfit_rank(got) == wanted.rank && rankfit_host(got) == wanted.host, "C reads the rank");
  expect(rankfit_core_count(got) == wanted.cores && wanted.cores > 0, "C counts the cores");
  expect(!wanted.gpus.empty() && !wanted.nics.empty(), "the machine has GPUs and NICs");
  expect_list(rankfit_cpu_count(got), wanted.cpus.to_vector(), "CPUs",
              [&](int i, int cpu) { return rankfit_cpu(got, i) == cpu; });
  expect_list(rankfit_numa_count(got), wanted.numa, "NUMA nodes",
              [&](int i, int node) { return rankfit_numa(got, i) == node; });
  expect_list(rankfit_gpu_count(got), wanted.gpus, "GPUs", [&](int i, const PlacedGpu& gpu) {
    return rankfit_gpu_ordinal(got, i) == gpu.ordinal && rankfit_gpu_uuid(got, i) == gpu.uuid &&
           rankfit_gpu_id(got, i) == to_string(gpu.id) &&
           rankfit_gpu_distance(got, i) == to_string(gpu.distance);
  });
  expect_list(rankfit_nic_count(got), wanted.nics, "NICs",
              [&](int i, const PlacedNic& nic) { return rankfit_nic_name(got, i) == nic.name; });
  expect_list(rankfit_finding_count(got), wanted.findings, "findings",
              [&](int i, const Finding& finding) {
                return rankfit_finding_code(got, i) == finding.code &&
                       rankfit_finding_severity(got, i) == to_string(finding.severity) &&
                       rankfit_finding_message(got, i) == finding.message;
              });
  expect(rankfit_cpu(got, -1) == -1 && *rankfit_gpu_id(got, 1) == '\0', "C bounds its indexes");
}

void check_bad_arguments(const Communicator& job) {
  const bool is_last = job.rank() == job.size() - 1;
  const Call bad_flags(is_last ? RANKFIT_DIVIDE_CPUS | RANKFIT_WIDEN_CPUS : 0);
  expect(bad_flags.status == RANKFIT_ERROR_INPUT && bad_flags.says("both CPU flags"),
         "one rank's bad flags fail all");
  expect(rankfit_gpu_count(bad_flags.handle) == 0 &&
             rankfit_apply(bad_flags.handle, RANKFIT_MEMORY_NONE) == RANKFIT_ERROR_INPUT,
         "a placement that failed is empty");
  expect(
      (is_last ? rankfit_place(MPI_COMM_WORLD, 0, nullptr) : Call(0).status) == RANKFIT_ERROR_INPUT,
      "one rank's null argument fails all");
  expect(Call(0, MPI_COMM_NULL).status == RANKFIT_ERROR_PREFLIGHT, "MPI_COMM_NULL is refused");
  expect(rankfit_cpu_count(nullptr) == 0 && rankfit_apply(nullptr, 0) == RANKFIT_ERROR_INPUT,
         "a null handle is harmless");
}

void check_invalid_fortran_handles() {
  MPI_Comm freed = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &freed);
  const MPI_Fint stale = MPI_Comm_c2f(freed);
  MPI_Comm_free(&freed);
  for (const MPI_Fint handle : {-1, 12345, stale}) {
    rankfit_placement* placement = nullptr;
    expect(rankfit_place_f(handle, 0, &placement) == RANKFIT_ERROR_PREFLIGHT,
           "the handle " + std::to_string(handle) + " is refused");
    rankfit_free(placement);
  }
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  expect(handler == MPI_ERRORS_ARE_FATAL, "the program's error handler is back");
  MPI_Errhandler_free(&handler);
}

void check_options(const Communicator& job) {
  const Placement wanted = place(MPI_COMM_WORLD, {.plan = {.gpus_per_rank = 2}});
  const Call two(std::vector<OptionSetting>{{"gpus-per-rank", "2"}});
  expect_list(rankfit_gpu_count(two.handle), wanted.gpus, "GPUs that an option asks for",
              [&](int i, const PlacedGpu& gpu) {
                return rankfit_gpu_ordinal(two.handle, i) == gpu.ordinal;
              });
  const int last = job.size() - 1;
  const Call bad(std::vector<OptionSetting>{{"gpus-per-rank", job.rank() == last ? "many" : "1"}});
  expect(bad.status == RANKFIT_ERROR_INPUT &&
             bad.says("rank " + std::to_string(last) + ": gpus_per_rank: 'many'"),
         "one rank's bad option fails all");
}

/// The thread is narrowed to one CPU first, so that applying has something to change.
void check_apply() {
  const CpuSet held = live_topology()->process().cpus;
  const Call call(RANKFIT_DIVIDE_CPUS, MPI_COMM_SELF);
  expect(rankfit_apply(call.handle, 9) == RANKFIT_ERROR_INPUT && call.says("memory policy 9"),
         "an unknown memory policy is refused");
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(held.to_vector().back(), &one);
  sched_setaffinity(0, sizeof one, &one);
  expect(rankfit_apply(call.handle, RANKFIT_MEMORY_NONE) == RANKFIT_SUCCESS, "C applies");
  sched_getaffinity(0, sizeof one, &one);
  expect(CPU_COUNT(&one) == rankfit_cpu_count(call.handle) &&
             CPU_ISSET(rankfit_cpu(call.handle, 0), &one),
         "the thread has the placement's CPUs");
}

}  // namespace

void check_c_interface(Communicator& job) {
  check_getters();
  check_bad_arguments(job);
  check_invalid_fortran_handles();
  check_options(job);
  check_apply();
}

}  // namespace rankfit::tests
