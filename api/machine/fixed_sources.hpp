#pragma once

// Facts that are known already, as the pipeline's sources.

#include <rankfit/sources.hpp>
#include <utility>

namespace rankfit {

class FixedMachine : public TopologySource {
 public:
  FixedMachine(Topology topology, ProcessFacts process)
      : topology_(std::move(topology)), process_(std::move(process)) {}

  [[nodiscard]] Topology topology() const override { return topology_; }
  [[nodiscard]] ProcessFacts process() const override { return process_; }

 private:
  Topology topology_;
  ProcessFacts process_;
};

class FixedDevices : public DeviceSource {
 public:
  explicit FixedDevices(VisibleGpus visible) : visible_(std::move(visible)) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override { return visible_; }

 private:
  VisibleGpus visible_;
};

}  // namespace rankfit
