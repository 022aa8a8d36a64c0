#pragma once

#include <optional>
#include <rankfit/topology.hpp>
#include <vector>

namespace rankfit {

/// Finds the link between two GPUs by binary search.
class LinkTable {
 public:
  LinkTable() = default;
  /// Also sorts the links of `facts`, and drops repeats, empty links and links to unknown GPUs
  /// and MIG instances. The GPUs must be sorted already.
  explicit LinkTable(MachineFacts& facts);

  [[nodiscard]] std::optional<GpuLink> find(const GpuId& from, const GpuId& to) const;
  [[nodiscard]] bool joins_devices() const { return fastest_between_devices_ > 0; }

 private:
  [[nodiscard]] const GpuLink* listed(const GpuId& from, const GpuId& to) const;
  [[nodiscard]] const SwitchLink* to_switch(const GpuId& gpu) const;

  std::vector<GpuLink> links_;  // sorted by their ends, of which `from` is the lower
  std::vector<SwitchLink> switch_links_;
  std::vector<PciAddress> in_mig_mode_;  // ascending
  int fastest_between_devices_ = 0;
};

}  // namespace rankfit
