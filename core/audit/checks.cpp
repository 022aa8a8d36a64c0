#include "core/audit/checks.hpp"

#include <algorithm>

namespace rankfit {

void Faults::add(Fault fault) {
  if (fault.ranks.empty() && !fault.is_of_node) return;
  // Checks that go rank by rank repeat themselves.
  if (!faults_.empty() && faults_.back().message == fault.message &&
      faults_.back().is_excused == fault.is_excused &&
      faults_.back().is_slight == fault.is_slight) {
    faults_.back().ranks.insert(faults_.back().ranks.end(), fault.ranks.begin(), fault.ranks.end());
  } else {
    faults_.push_back(std::move(fault));
  }
}

bool Faults::has(Code code) const { return std::ranges::count(faults_, code, &Fault::code) > 0; }

Extent Faults::extent(Code code) const {
  if (const auto set = extents_.find(code); set != extents_.end()) return set->second;
  Extent extent;
  for (const Fault& fault : faults_) {
    if (fault.code == code && !fault.is_excused) extent.first += std::ssize(fault.ranks);
  }
  return extent;
}

Faults check(const PlacedNode& node) {
  Faults faults;
  check_gpus(node, faults);
  check_cpus(node, faults);
  check_memory(node, faults);
  if (node.uses_network) check_nics(node, faults);
  check_use(node, faults);
  check_machine(node, faults);
  if (node.activity != nullptr) check_activity(node, faults);
  return faults;
}

Severity severity_in_decision(const Fault& fault, Stage stage) {
  return fault.code->warns_in.has(stage) && !fault.is_slight ? Severity::warning : Severity::note;
}

Severity severity_in_audit(const Fault& fault, const Faults& now, const Faults& best) {
  if (fault.must_warn) return Severity::warning;
  const bool is_avoidable = !fault.is_excused && best.extent(fault.code) < now.extent(fault.code);
  return is_avoidable && fault.code->warns_in.has(Stage::observed) ? Severity::warning
                                                                   : Severity::note;
}

}  // namespace rankfit
