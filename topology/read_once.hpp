#pragma once

#include <optional>
#include <rankfit/sources.hpp>

namespace rankfit {

/// For a placement that is tried several times, or that several steps look at. It keeps its first
/// answer, so only one thread may use it.
class MachineReadOnce : public TopologySource {
 public:
  /// `needs_links` says that some step will need them, so that the first reading has them.
  explicit MachineReadOnce(const TopologySource& source, bool needs_links = false)
      : source_(source), needs_links_(needs_links) {}

  [[nodiscard]] Topology topology() const override {
    if (needs_links_) return topology_with_links();
    if (!topology_) topology_ = source_.topology();
    return *topology_;
  }
  [[nodiscard]] Topology topology_with_links() const override {
    if (!with_links_) with_links_ = source_.topology_with_links();
    return *with_links_;
  }
  [[nodiscard]] ProcessFacts process() const override { return source_.process(); }

 private:
  const TopologySource& source_;
  bool needs_links_;
  mutable std::optional<Topology> topology_;
  mutable std::optional<Topology> with_links_;
};

}  // namespace rankfit
