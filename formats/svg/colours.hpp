#pragma once

#include <array>
#include <map>
#include <rankfit/placement.hpp>
#include <span>

namespace rankfit::svg {

/// Which ranks of one host hold each core and device.
class Holders {
 public:
  using Ranks = std::vector<const Placement*>;

  Holders(const Topology& topology, std::span<const Placement> job,
          std::span<const Finding> findings);

  [[nodiscard]] const Ranks& all() const { return all_; }
  [[nodiscard]] const Ranks& of_core(int index) const { return cores_[index]; }
  [[nodiscard]] Ranks of_device(const GpuId& id) const;

  /// The codes of the warnings that name this rank, with commas; empty if there is none.
  [[nodiscard]] std::string warnings(const Placement& rank) const;
  [[nodiscard]] bool any_warned(const Ranks& ranks) const;

  /// The colours of `ranks`. For none: `plain` in a drawing without ranks, else the idle colour.
  [[nodiscard]] std::vector<std::string_view> colours(const Ranks& ranks,
                                                      std::string_view plain) const;

 private:
  std::span<const Finding> findings_;
  Ranks all_;
  std::vector<Ranks> cores_;
  std::map<GpuId, Ranks> devices_;  // a NIC's address is an id without a partition
};

/// Light enough for black text, and neighbours differ in hue.
inline constexpr std::array<std::string_view, 12> palette{
    "#8ec7f7", "#ffb870", "#94dc8c", "#f79aa0", "#c6aef5", "#f5e16b",
    "#7fded6", "#f5b0e0", "#d4b794", "#c3dd62", "#a3abe8", "#ffd4b8"};
inline constexpr std::string_view idle_colour = "#ffffff";
inline constexpr std::string_view reserved_colour = "#8c959f";
inline constexpr std::string_view warning_colour = "#cf222e";

}  // namespace rankfit::svg
