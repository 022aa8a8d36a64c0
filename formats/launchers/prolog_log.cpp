#include "formats/launchers/prolog_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

/// Users' text can neither end the line nor start another field. A long one is cut, so that the
/// line is written in one piece.
std::string log_field(std::string_view key, std::string_view value) {
  constexpr std::size_t longest = 700;
  std::string text;
  for (const char letter : printable(value.substr(0, longest)))
    text += letter == '"' ? std::string("\\x22") : std::string(1, letter);
  if (value.size() > longest) text += "...";
  const bool is_word = !text.empty() && text.find_first_of(" =") == text.npos;
  return is_word ? fmt::format("{}={}", key, text) : fmt::format("{}=\"{}\"", key, text);
}

}  // namespace

std::string prolog_log_line(const StartedProcess& task, const std::string& user, PrologMode mode,
                            std::string_view outcome) {
  return fmt::format("{} {} {} mode={} {}", log_field("step", slurm::step_name(task.inherited)),
                     log_field("host", task.host), log_field("user", user), to_string(mode),
                     outcome);
}

std::string describe_trade(const Trade& trade) {
  std::string moves;
  for (std::size_t task = 0; task < trade.before.size(); ++task) {
    if (trade.after[task] != trade.before[task])
      moves += fmt::format(" {}:{}>{}", task, to_string(trade.before[task]),
                           to_string(trade.after[task]));
  }
  std::string what = "moved" + moves;
  if (moves.empty())
    what = trade.with_gpus == 0 ? "no task is known to have a GPU"
                                : "no exchange of CPUs makes more tasks local";
  return fmt::format("safe_local={}>{}/{} {}", trade.local_before, trade.local_after,
                     trade.before.size(), log_field("safe", what));
}

std::string describe_run(const RunDecision& decision, const Trade& before) {
  const std::vector<Placement>& ranks = decision.plan.ranks;
  std::string what = "placed";
  for (const Placement& rank : ranks) {
    what += fmt::format(" {}:{}", rank.local_rank, to_string(rank.cpus));
    for (const PlacedGpu& gpu : rank.gpus) what += '@' + to_string(gpu.id);
  }
  return fmt::format("full_local={}>{}/{} {}", before.local_before,
                     std::ranges::count_if(ranks, is_local_to_gpus), ranks.size(),
                     log_field("full", what));
}

std::string describe_inaction(std::string_view why) { return log_field("unchanged", why); }

}  // namespace rankfit
