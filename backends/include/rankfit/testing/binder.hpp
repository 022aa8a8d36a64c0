#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <map>
#include <optional>
#include <rankfit/apply.hpp>
#include <vector>

namespace rankfit::testing {

/// A process as a FakeBinder holds it.
struct FakeProcess {
  CpuSet permitted_cpus;
  std::vector<int> permitted_nodes;  ///< ascending
  std::map<int, CpuSet> threads;     ///< masks by thread id
  MemoryBinding memory;
  CpuSet openmp_places;
  bool refuses_memory_policy = false;  ///< as in a container, where reading it still works
  std::optional<int> openmp_threads;
};

/// Binds nothing real. Like Linux, it trims a request to what is permitted without a word, and
/// refuses one of which nothing is left.
class RANKFIT_API FakeBinder : public Binder {
 public:
  explicit FakeBinder(FakeProcess process) : process_(std::move(process)) {}

  [[nodiscard]] FakeProcess& process() { return process_; }

  [[nodiscard]] std::vector<int> threads() const override;
  [[nodiscard]] std::optional<CpuSet> affinity(int thread) const override;
  void set_affinity(int thread, const CpuSet& cpus) override;
  [[nodiscard]] MemoryBinding memory() const override { return process_.memory; }
  void set_memory(const MemoryBinding& binding) override;
  [[nodiscard]] CpuSet openmp_places() const override { return process_.openmp_places; }
  [[nodiscard]] std::optional<int> openmp_threads() const override {
    return process_.openmp_threads;
  }

 private:
  FakeProcess process_;
};

}  // namespace rankfit::testing

#endif
