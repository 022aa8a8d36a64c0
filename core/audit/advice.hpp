#pragma once

#include "core/audit/explain.hpp"

namespace rankfit {

/// The request with one piece of advice followed. Beside the placement options, advice may name
/// "cpu-policy" (divide or widen) and "ranks-per-node".
NodeRequest following(NodeRequest request, const OptionSetting& advice);

/// Offers a setting only if deciding again with it fixes the finding, and on no node of the job
/// fails, brings a new warning or shares more GPUs. It borrows the nodes.
class Adviser {
 public:
  explicit Adviser(std::span<const DecidedNode> nodes);

  [[nodiscard]] const Faults& faults_of(std::size_t node) const { return faults_[node]; }

  /// Adds what was found to work to the finding's advice and to its message.
  void advise(std::size_t node, Code code, Finding& finding);

 private:
  /// The node's faults with the setting, or nothing if it does harm there.
  const std::optional<Faults>& trial(std::size_t node, const OptionSetting& setting);
  [[nodiscard]] bool fixes(std::size_t node, Code code, const OptionSetting& setting);

  std::span<const DecidedNode> nodes_;
  std::vector<Faults> faults_;
  std::map<std::tuple<std::size_t, std::string, std::string>, std::optional<Faults>> trials_;
};

}  // namespace rankfit
