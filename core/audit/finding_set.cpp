#include "core/audit/finding_set.hpp"

#include <algorithm>
#include "base/sort_unique.hpp"

namespace rankfit {

std::vector<int>& FindingSet::ranks_of(const Finding& finding) {
  const auto [entry, is_new] =
      index_.try_emplace({finding.code, finding.severity, finding.message}, findings_.size());
  if (is_new)
    findings_.push_back({finding.code, finding.severity, {}, finding.message, finding.advice});
  return findings_[entry->second].ranks;
}

void FindingSet::add(const Finding& finding) {
  std::vector<int>& ranks = ranks_of(finding);
  ranks.insert(ranks.end(), finding.ranks.begin(), finding.ranks.end());
}

std::vector<Finding> FindingSet::sorted() && {
  for (Finding& finding : findings_) {
    sort_unique(finding.ranks);
  }
  std::ranges::stable_sort(findings_, std::greater(), &Finding::severity);
  return std::move(findings_);
}

std::string abridged(const std::vector<std::string>& names) {
  const std::size_t shown = names.size() <= 4 ? names.size() : 3;
  std::string text;
  for (std::size_t at = 0; at < shown; ++at) {
    if (at > 0) text += at + 1 == names.size() ? " and " : ", ";
    text += names[at];
  }
  if (shown < names.size()) text += " and " + std::to_string(names.size() - shown) + " more";
  return text;
}

}  // namespace rankfit
