#include <rankfit/rankfit.h>

#include <array>
#include <functional>
#include <new>
#include <rankfit/apply.hpp>
#include <rankfit/collectives.hpp>

#include "api/mpi/place.hpp"
#include "backends/communicator/mpi/check.hpp"

/// Holds everything in the form that C reads, so that no getter allocates or throws.
struct RankfitPlacement {
  rankfit::Placement value{.local_rank = -1};
  std::vector<int> cpus;
  std::vector<std::string> gpu_ids;
  bool placed = false;
  std::array<char, 2 * rankfit::CollectiveError::longest_message> error{};
};

using namespace rankfit;

namespace {

static_assert(RANKFIT_ERROR_OTHER == static_cast<int>(ErrorKind::other) &&
              RANKFIT_ERROR_TRANSPORT == static_cast<int>(ErrorKind::transport));
static_assert(RANKFIT_MEMORY_NONE == static_cast<int>(MemoryPolicy::none) &&
              RANKFIT_MEMORY_INTERLEAVE == static_cast<int>(MemoryPolicy::interleave));

template <class Work>
int status_of(RankfitPlacement* handle, Work&& work) noexcept {
  const auto finish = [&](int status, std::string_view message) {
    if (handle != nullptr)
      handle->error[message.copy(handle->error.data(), handle->error.size() - 1)] = '\0';
    return status;
  };
  try {
    work();
    return finish(RANKFIT_SUCCESS, "");
  } catch (const Error& error) {
    return finish(static_cast<int>(error.kind()), error.what());
  } catch (const std::exception& error) {
    return finish(RANKFIT_ERROR_OTHER, error.what());
  } catch (...) {
    return finish(RANKFIT_ERROR_OTHER, "an unknown exception");
  }
}

PlaceOptions options_of(int flags) {
  PlaceOptions options{.require_gpu = (flags & RANKFIT_REQUIRE_GPU) != 0};
  const int cpu_flag = flags & ~RANKFIT_REQUIRE_GPU;
  if (cpu_flag == RANKFIT_DIVIDE_CPUS) {
    options.cpu_policy = CpuPolicy::divide;
  } else if (cpu_flag == RANKFIT_WIDEN_CPUS) {
    options.cpu_policy = CpuPolicy::widen;
  } else if (cpu_flag != 0) {
    throw Error(ErrorKind::input,
                "the flags " + std::to_string(flags) + " are unknown, or hold both CPU flags");
  }
  return options;
}

RankfitPlacement for_c(Placement placement) {
  RankfitPlacement handle{.cpus = placement.cpus.to_vector(), .placed = true};
  for (const PlacedGpu& gpu : placement.gpus) handle.gpu_ids.push_back(to_string(gpu.id));
  handle.value = std::move(placement);
  return handle;
}

template <class Item>
int count_of(const std::vector<Item>& items) {
  return static_cast<int>(items.size());
}

template <class Item, class Field = std::identity>
int number_at(const std::vector<Item>& items, int index, Field field = {}) {
  return index >= 0 && index < count_of(items) ? std::invoke(field, items[index]) : -1;
}

/// The names of enumerators are literals, so they end in a null character as strings do.
template <class Item, class Field = std::identity>
const char* text_at(const std::vector<Item>& items, int index, Field field = {}) {
  if (index < 0 || index >= count_of(items)) return "";
  const auto& value = std::invoke(field, items[index]);
  if constexpr (std::is_enum_v<std::remove_cvref_t<decltype(value)>>) {
    return to_string(value).data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  } else {
    return value.c_str();
  }
}

/// A null handle reads as a placement that failed.
const RankfitPlacement& or_none(const RankfitPlacement* handle) {
  static const RankfitPlacement none{.error = {"there is no placement"}};
  return handle != nullptr ? *handle : none;
}

}  // namespace

int rankfit_place(MPI_Comm comm, int flags, rankfit_placement** placement) {
  RankfitPlacement* const handle =
      placement != nullptr ? * placement = new (std::nothrow) RankfitPlacement : nullptr;
  return status_of(handle, [&] {
    const std::unique_ptr<Communicator> job = mpi_communicator(comm);
    RankfitPlacement result = agree(*job, [&] {
      if (placement == nullptr) throw Error(ErrorKind::input, "the placement argument is null");
      if (handle == nullptr) throw std::bad_alloc();
      return for_c(mpi::place_live(*job, options_of(flags)));
    });
    *handle = std::move(result);
  });
}

int rankfit_place_f(MPI_Fint comm, int flags, rankfit_placement** placement) {
  return rankfit_place(mpi::is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL, flags, placement);
}

int rankfit_apply(rankfit_placement* placement, int memory_policy) {
  return status_of(placement, [&] {
    if (!or_none(placement).placed) throw Error(ErrorKind::input, "there is no placement to apply");
    if (memory_policy < RANKFIT_MEMORY_NONE || memory_policy > RANKFIT_MEMORY_INTERLEAVE) {
      throw Error(ErrorKind::input, "there is no memory policy " + std::to_string(memory_policy));
    }
    Applied applied = apply(placement->value, {.memory = static_cast<MemoryPolicy>(memory_policy)});
    for (Finding& finding : applied.findings)
      placement->value.findings.push_back(std::move(finding));
  });
}

void rankfit_free(rankfit_placement* placement) { delete placement; }

const char* rankfit_error_message(const rankfit_placement* placement) {
  return or_none(placement).error.data();
}

int rankfit_local_rank(const rankfit_placement* placement) {
  return or_none(placement).value.local_rank;
}

int rankfit_cpu_count(const rankfit_placement* placement) {
  return count_of(or_none(placement).cpus);
}

int rankfit_cpu(const rankfit_placement* placement, int index) {
  return number_at(or_none(placement).cpus, index);
}

int rankfit_numa_count(const rankfit_placement* placement) {
  return count_of(or_none(placement).value.numa);
}

int rankfit_numa(const rankfit_placement* placement, int index) {
  return number_at(or_none(placement).value.numa, index);
}

int rankfit_gpu_count(const rankfit_placement* placement) {
  return count_of(or_none(placement).value.gpus);
}

int rankfit_gpu_ordinal(const rankfit_placement* placement, int index) {
  return number_at(or_none(placement).value.gpus, index, &PlacedGpu::ordinal);
}

const char* rankfit_gpu_id(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).gpu_ids, index);
}

const char* rankfit_gpu_uuid(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).value.gpus, index, &PlacedGpu::uuid);
}

const char* rankfit_gpu_distance(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).value.gpus, index, &PlacedGpu::distance);
}

int rankfit_nic_count(const rankfit_placement* placement) {
  return count_of(or_none(placement).value.nics);
}

const char* rankfit_nic_name(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).value.nics, index, &PlacedNic::name);
}

int rankfit_finding_count(const rankfit_placement* placement) {
  return count_of(or_none(placement).value.findings);
}

const char* rankfit_finding_code(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).value.findings, index, &Finding::code);
}

const char* rankfit_finding_severity(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).value.findings, index, &Finding::severity);
}

const char* rankfit_finding_message(const rankfit_placement* placement, int index) {
  return text_at(or_none(placement).value.findings, index, &Finding::message);
}
