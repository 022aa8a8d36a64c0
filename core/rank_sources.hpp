#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>

#include "topology/read_once.hpp"

namespace rankfit {

/// What one rank can learn of its node. A decision may be tried several times, so each answer is
/// asked for once and kept. It borrows its sources.
class RankSources {
 public:
  /// Without a vendor, it asks for the GPUs of the machine's main one.
  using AskDevices = std::function<VisibleGpus(std::optional<Vendor>)>;

  RankSources(const TopologySource& machine, AskDevices ask);
  RankSources(const TopologySource& machine, const DeviceSource& devices);
  /// For simulated ranks, of which a million may share one answer.
  RankSources(const TopologySource& machine, const VisibleGpus& devices);

  [[nodiscard]] Topology topology(bool with_links = false) const;
  [[nodiscard]] ProcessFacts process();
  /// Those of the vendor that the options name. A rank that wants no GPU should not pay for the
  /// driver's start, nor fail with it, so it sees none.
  [[nodiscard]] VisibleGpus devices(const PlanOptions& options);

  /// What devices() last answered.
  [[nodiscard]] VisibleGpus last_devices() const {
    return last_devices_ ? *last_devices_ : VisibleGpus();
  }

  /// A launcher inside an outer run may bind its ranks with no regard to its own mask, as Open MPI
  /// does. Such a rank is taken to hold these CPUs, which the outer run gave, instead.
  void confine_to(std::optional<CpuSet> cpus) { outer_cpus_ = std::move(cpus); }

  /// A rank whose memory is bound to these NUMA nodes, and that runs beside them, is not moved
  /// away.
  void stay_beside(std::vector<int> memory_nodes) { memory_nodes_ = std::move(memory_nodes); }

 private:
  MachineReadOnce machine_;
  AskDevices ask_;
  bool knows_vendors_ = true;
  std::optional<ProcessFacts> process_;
  std::map<std::optional<Vendor>, std::shared_ptr<const VisibleGpus>> devices_;
  std::shared_ptr<const VisibleGpus> last_devices_;
  std::optional<CpuSet> outer_cpus_;
  std::vector<int> memory_nodes_;
};

}  // namespace rankfit
