#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <optional>
#include <rankfit/sources.hpp>
#include <string>
#include <vector>

namespace rankfit::testing {

class RANKFIT_API FakeTopologySource : public TopologySource {
 public:
  /// A process that holds `cpus`, by default every allowed CPU.
  explicit FakeTopologySource(Topology topology, const std::optional<CpuSet>& cpus = std::nullopt);
  FakeTopologySource(Topology topology, ProcessFacts process);

  [[nodiscard]] Topology topology() const override { return topology_; }
  [[nodiscard]] ProcessFacts process() const override { return process_; }

 private:
  Topology topology_;
  ProcessFacts process_;
};

class RANKFIT_API FakeDeviceSource : public DeviceSource {
 public:
  explicit FakeDeviceSource(VisibleGpus answer) : answer_(std::move(answer)) {}
  /// Sees all of the machine's GPUs, in PCI order.
  explicit FakeDeviceSource(const Topology& topology);
  /// Sees these, in this order. An id that the machine lacks, or a repeat, is an Error.
  FakeDeviceSource(const Topology& topology, const std::vector<GpuId>& visible);
  /// A driver that fails with this message.
  static FakeDeviceSource failing(std::string message);

  [[nodiscard]] VisibleGpus visible_gpus() const override;

 private:
  VisibleGpus answer_;
  std::optional<std::string> failure_;
};

}  // namespace rankfit::testing

#endif
