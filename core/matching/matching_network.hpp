#pragma once

#include "core/matching/flow_network.hpp"
#include "core/matching/problem.hpp"

namespace rankfit {

/// The ranks that a device gets in the matchings whose loads are as even as can be: `least`, or
/// `most` where that is one more.
struct LoadRange {
  int least = 0;
  int most = 0;
  int level = 0;  ///< ranges of a lower level are filled first

  bool operator==(const LoadRange&) const = default;
};

/// A matching as a flow from groups to classes of alike devices. It borrows its arguments.
class MatchingNetwork {
 public:
  enum class Costs { ignored, minimised };

  /// Solves the problem within one range of loads for each class of `devices`.
  MatchingNetwork(const MatchProblem& problem, const Classes& devices,
                  std::span<const LoadRange> ranges, Costs costs);

  /// In the order of their groups. Here Allotment::device is a class of devices.
  [[nodiscard]] std::vector<Allotment> allotments() const;
  /// The same for the problem's partner.
  [[nodiscard]] std::vector<Allotment> partner_allotments() const;
  /// For each class, whether the groups could send it one more rank if its range allowed that.
  [[nodiscard]] std::vector<bool> could_take_more() const;

 private:
  void add_supply();
  void add_choices(int group, Costs costs);
  void add_loads(std::span<const LoadRange> ranges, Costs costs);
  void add_partner();

  const MatchProblem& problem_;
  const Classes& devices_;
  FlowNetwork network_;
  /// A group that may take every device reaches its costliest ones through this vertex, which saves
  /// arcs.
  int hub_;
  // The first vertex of each kind. Only a problem with a partner has the last two kinds.
  int first_group_;
  int first_class_;
  int first_loaded_class_;
  int first_partner_group_;
};

}  // namespace rankfit
