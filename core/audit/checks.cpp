#include "core/audit/checks.hpp"

#include <algorithm>

namespace rankfit {

void Faults::add(Fault fault) {
  if (fault.ranks.empty()) return;
  // Checks that go rank by rank repeat themselves.
  if (!faults_.empty() && faults_.back().message == fault.message &&
      faults_.back().is_excused == fault.is_excused) {
    faults_.back().ranks.insert(faults_.back().ranks.end(), fault.ranks.begin(), fault.ranks.end());
  } else {
    faults_.push_back(std::move(fault));
  }
}

bool Faults::has(std::string_view code) const {
  return std::ranges::count(faults_, code, &Fault::code) > 0;
}

Extent Faults::extent(std::string_view code) const {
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
  return faults;
}

// A decision is the best for what was asked, so a warning means that the request itself costs
// speed. What a plan trades for one priority or another is only a note.
Severity severity_in_decision(const Fault& fault, Origin origin) {
  const std::string_view code = fault.code;
  const bool warns = code == "gpu-isolated" || code == "gpus-unlike" || code == "partial-node" ||
                     (origin == Origin::planned ? code == "shared-core" || code == "oversubscribed"
                                                : code == "gpu-remote");
  return warns && !fault.is_slight ? Severity::warning : Severity::note;
}

Severity severity_in_audit(const Fault& fault, const Faults& now, const Faults& best) {
  const bool is_avoidable = !fault.is_excused && best.extent(fault.code) < now.extent(fault.code);
  return is_avoidable ? Severity::warning : Severity::note;
}

}  // namespace rankfit
