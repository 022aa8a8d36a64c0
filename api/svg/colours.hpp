#pragma once

#include <map>
#include <rankfit/placement.hpp>
#include <span>

namespace rankfit::svg {

/// Which ranks of one host hold each core and device.
class Holders {
 public:
  using Ranks = std::vector<const Placement*>;

  Holders(const Topology& topology, std::span<const Placement> job);

  [[nodiscard]] const Ranks& all() const { return all_; }
  [[nodiscard]] const Ranks& of_core(int index) const { return cores_[index]; }
  [[nodiscard]] Ranks of_device(const GpuId& id) const;

  /// The colours of `ranks`. For none: `plain` in a drawing without ranks, else the idle colour.
  [[nodiscard]] std::vector<std::string_view> colours(const Ranks& ranks,
                                                      std::string_view plain) const;

 private:
  Ranks all_;
  std::vector<Ranks> cores_;
  std::map<GpuId, Ranks> devices_;  // a NIC's address is an id without a partition
};

inline constexpr std::string_view idle_colour = "#eaeef2";

}  // namespace rankfit::svg
