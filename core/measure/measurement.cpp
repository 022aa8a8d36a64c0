#include "core/measure/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/audit/finding_set.hpp"
#include "core/audit/finding_table.hpp"

namespace rankfit {
namespace {

using MeasuredRanks = std::vector<const RankMeasurement*>;

MeasuredRanks ranks_with(Probe probe, const std::vector<RankMeasurement>& ranks) {
  MeasuredRanks measured;
  for (const RankMeasurement& rank : ranks) {
    if (!rank.rounds(probe, as_bound).empty() && !rank.rounds(probe, as_planned).empty())
      measured.push_back(&rank);
  }
  return measured;
}

Spread spread_of_mean(const MeasuredRanks& ranks, Probe probe, BindingIndex binding) {
  Rounds means(ranks.front()->rounds(probe, binding).size(), 0);
  for (const RankMeasurement* rank : ranks) {
    for (std::size_t round = 0; round < means.size(); ++round)
      means[round] += rank->rounds(probe, binding).at(round) / static_cast<float>(ranks.size());
  }
  return spread_of(std::move(means));
}

Spread spread_of_slowest(const MeasuredRanks& ranks, Probe probe, BindingIndex binding) {
  std::vector<Spread> spreads;
  spreads.reserve(ranks.size());
  for (const RankMeasurement* rank : ranks)
    spreads.push_back(spread_of(rank->rounds(probe, binding)));
  return std::ranges::min(spreads, {}, &Spread::median);
}

/// Each binding keeps its pages through all rounds, and other pages alone make a few percent.
std::optional<double> gain_between(const Spread& bound, const Spread& planned) {
  constexpr double least = 0.1;
  const bool overlap = bound.low <= planned.high && planned.low <= bound.high;
  const double gain = planned.median / bound.median - 1;
  return overlap || std::abs(gain) < least ? std::nullopt : std::optional(gain);
}

std::string_view subject_of(Probe probe) {
  if (probe == Probe::memory) return "copies within their memory";
  return probe == Probe::to_gpu ? "copies to their GPU" : "copies from their GPU";
}

/// A PCIe link that has lost half its lanes, or one generation, runs at half its rate.
void find_slow_ranks(const MeasuredRanks& ranks, Probe probe, FindingSet& findings) {
  constexpr double far_below = 0.6;
  std::map<std::string, MeasuredRanks> peers;
  for (const RankMeasurement* rank : ranks)
    peers[probe == Probe::memory ? std::to_string(rank->threads) : rank->gpu_model].push_back(rank);
  for (const auto& [likeness, group] : peers) {
    std::vector<double> medians;
    for (const RankMeasurement* rank : group)
      medians.push_back(spread_of(rank->rounds(probe, as_bound)).median);
    std::ranges::sort(medians);
    const double usual = medians[medians.size() / 2];
    // Those that the plan mends, and the others; each with the fastest rate among them.
    std::array<std::pair<std::vector<int>, double>, 2> slow;
    for (const RankMeasurement* rank : group) {
      const Spread bound = spread_of(rank->rounds(probe, as_bound));
      if (bound.high >= far_below * usual) continue;
      auto& [numbers, fastest] =
          slow[spread_of(rank->rounds(probe, as_planned)).high < far_below * usual];
      numbers.push_back(rank->rank);
      fastest = std::max(fastest, bound.median);
    }
    for (const bool stays_slow : {true, false}) {
      const auto& [numbers, fastest] = slow[stays_slow];
      if (numbers.empty()) continue;
      findings.add(finding_for(
          "rank-slow", numbers,
          fmt::format("{} reach {:.1f} GB/s, and their peers' {:.1f}; {}", subject_of(probe),
                      fastest, usual,
                      stays_slow ? "no binding fixes that, so suspect the hardware or a neighbour"
                                 : "rankfit's binding fixes that")));
    }
  }
}

}  // namespace

Spread spread_of(Rounds rounds) {
  std::ranges::sort(rounds);
  const std::size_t outliers = rounds.size() > 4 ? 1 : 0;
  return {rounds[rounds.size() / 2], rounds[outliers], rounds[rounds.size() - 1 - outliers]};
}

Measurement judge_measurements(std::vector<RankMeasurement> ranks) {
  Measurement job{.changes_binding = std::ranges::any_of(ranks, &RankMeasurement::changes_binding)};
  FindingSet findings;
  for (const Probe probe : all_probes) {
    const MeasuredRanks measured = ranks_with(probe, ranks);
    if (measured.empty()) continue;
    for (const bool of_slowest : {false, true}) {
      if (of_slowest && measured.size() == 1) continue;
      const auto spread = of_slowest ? spread_of_slowest : spread_of_mean;
      const Spread bound = spread(measured, probe, as_bound);
      const Spread planned = spread(measured, probe, as_planned);
      job.rates.push_back({probe,
                           of_slowest,
                           {bound, planned},
                           job.changes_binding ? gain_between(bound, planned) : std::nullopt});
    }
    find_slow_ranks(measured, probe, findings);
  }
  for (const RankMeasurement& rank : ranks) {
    for (const std::string& note : rank.notes)
      findings.add(finding_for("not-measured", {rank.rank}, note));
  }
  job.findings = std::move(findings).sorted();
  job.ranks = std::move(ranks);
  return job;
}

std::string_view to_string(Probe probe) {
  if (probe == Probe::memory) return "memory";
  return probe == Probe::to_gpu ? "to GPU" : "from GPU";
}

}  // namespace rankfit
