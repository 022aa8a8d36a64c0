#include "core/audit/advice.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

constexpr std::string_view policy_setting = "cpu-policy";
constexpr std::string_view ranks_setting = "ranks-per-node";

/// The settings that are worth a trial for one code.
class Candidates {
 public:
  Candidates(const DecidedNode& node, Code code) : request_(node.request) {
    const EnumSet<Advice> advice = node.stage() == Stage::planned ? code->in_plan : code->in_pick;
    // The patterns of a coupled job's programs cannot be tried again from here.
    if (advice.empty() || request_.is_mapped) return;
    const int ranks = request_.ranks.size();
    const int cores = static_cast<int>(request_.topology.cores_of(node.decision.pool).size());
    const int gpus = static_cast<int>(node.decision.gpus.gpus.size());
    const RankRequest& asked = request_.ranks[0].request;

    if (advice.has(Advice::rank_for_each_gpu) && asked.gpus > 0) add_ranks(gpus / asked.gpus);
    if (advice.has(Advice::rank_for_each_core))
      add_ranks(cores / std::max(1, asked.cores.value_or(1)));
    if (advice.has(Advice::gpus_per_rank)) add_per_rank("gpus-per-rank", gpus / ranks);
    if (advice.has(Advice::cores_per_rank)) add_per_rank("cores-per-rank", cores / ranks);
    if (advice.has(Advice::cpu_policy)) add_policies();
    if (advice.has(Advice::equal_cores)) add_per_rank("cores-per-rank", "equal");
    if (!advice.has(Advice::no_pattern)) return;
    if (!request_.options.map_by.empty()) settings.push_back({"map-by", ""});
    if (!request_.options.bind_to.empty()) settings.push_back({"bind-to", ""});
  }

  std::vector<OptionSetting> settings;

 private:
  /// Where ranks ask for different things, one value for all would undo what the user meant.
  void add_per_rank(std::string name, std::string value) {
    const auto differs = [&](const RankFacts& rank) {
      return rank.request != request_.ranks[0].request;
    };
    if (std::ranges::none_of(request_.ranks.entries(), differs))
      settings.push_back({std::move(name), std::move(value)});
  }
  void add_per_rank(std::string name, int count) {
    if (count > 0) add_per_rank(std::move(name), std::to_string(count));
  }

  /// Another number of ranks can be tried only if all ranks are identical. Otherwise the new ranks'
  /// CPUs and GPUs are unknown.
  void add_ranks(int count) {
    if (count > 0 && request_.ranks.entries().size() == 1)
      settings.push_back({std::string(ranks_setting), std::to_string(count)});
  }

  /// On a node that the job shares, CPUs that its ranks do not hold may be another job's.
  void add_policies() {
    if (request_.policy == CpuPolicy::keep)
      settings.push_back({std::string(policy_setting), "divide"});
    const auto shares_node = [](const RankFacts& rank) { return rank.process.shares_node; };
    if (request_.policy != CpuPolicy::widen && !request_.options.cpus &&
        std::ranges::none_of(request_.ranks.entries(), shares_node))
      settings.push_back({std::string(policy_setting), "widen"});
  }

  const NodeRequest& request_;
};

CpuPolicy policy_named(std::string_view name) {
  return name == "widen" ? CpuPolicy::widen : CpuPolicy::divide;
}

/// How many GPUs have several ranks, and the most ranks that one has.
std::pair<int, int> gpu_sharing(const Decision& decision) {
  std::pair sharing(0, 1);
  for (const auto& [gpu, load] : gpu_loads(decision.ranks)) {
    sharing.first += load > 1 ? 1 : 0;
    sharing.second = std::max(sharing.second, load);
  }
  return sharing;
}

bool does_harm(const DecidedNode& before, const Faults& had, const DecidedNode& after,
               const Faults& has) {
  const auto [shared_before, heaviest_before] = gpu_sharing(before.decision);
  const auto [shared, heaviest] = gpu_sharing(after.decision);
  if (shared > shared_before || heaviest > heaviest_before) return true;
  return std::ranges::any_of(has.all(), [&](const Fault& fault) {
    const bool was_warning = std::ranges::any_of(had.all(), [&](const Fault& old) {
      return old.code == fault.code &&
             severity_in_decision(old, before.stage()) == Severity::warning;
    });
    return severity_in_decision(fault, after.stage()) == Severity::warning && !was_warning;
  });
}

std::string spell_advice(OptionStyle style, const OptionSetting& advice) {
  if (advice.name == policy_setting) return spell_policy(style, policy_named(advice.value));
  if (advice.name == ranks_setting)
    return counted(parse_integer(advice.value).value_or(0), "rank") + " a node";
  return advice.value.empty() ? "leaving out " + spell(style, advice.name)
                              : spell(style, advice.name, advice.value);
}

/// Names the notes that following the advice would bring.
std::string at_the_cost_of(const Faults& had, const Faults& has) {
  std::set<std::string_view> codes;
  for (const Fault& fault : has.all()) {
    if (!had.has(fault.code)) codes.insert(fault.code->code);
  }
  std::string list;
  for (const std::string_view code : codes) add_item(list, " and ", code);
  return list.empty() ? "" : fmt::format(" (which causes {})", list);
}

}  // namespace

NodeRequest following(NodeRequest request, const OptionSetting& advice) {
  if (advice.name == policy_setting) {
    request.policy = policy_named(advice.value);
  } else if (advice.name == ranks_setting) {
    RankFacts rank = request.ranks[0];
    request.ranks = {};
    request.ranks.add(std::move(rank), parse_integer(advice.value).value());
  } else {
    for (RankFacts& rank : request.ranks.entries()) {
      PlanOptions own = with_request({}, rank.request);
      set_option(own, advice);
      rank.request = request_in(own);
    }
    set_option(request.options, advice);
  }
  return request;
}

Adviser::Adviser(std::span<const DecidedNode> nodes) : nodes_(nodes) {
  for (const DecidedNode& node : nodes) faults_.push_back(node.faults());
}

const std::optional<Faults>& Adviser::trial(std::size_t node, const OptionSetting& setting) {
  const auto [entry, is_new] = trials_.try_emplace({node, setting.name, setting.value});
  if (!is_new) return entry->second;
  try {
    const DecidedNode tried(following(nodes_[node].request, setting));
    Faults faults = tried.faults();
    if (!does_harm(nodes_[node], faults_[node], tried, faults)) entry->second = std::move(faults);
  } catch (const Error&) {
    entry->second.reset();  // advice that is refused is no advice
  }
  return entry->second;
}

bool Adviser::fixes(std::size_t node, Code code, const OptionSetting& setting) {
  if (const std::optional<Faults>& faults = trial(node, setting); !faults || faults->has(code))
    return false;
  for (std::size_t other = 0; other < nodes_.size() && setting.name != ranks_setting; ++other) {
    if (!trial(other, setting)) return false;
  }
  return true;
}

void Adviser::advise(std::size_t node, Code code, Finding& finding) {
  std::string words;
  for (const OptionSetting& setting : Candidates(nodes_[node], code).settings) {
    // Dividing is the smaller step, so widening is not offered beside it.
    const bool is_second_policy =
        setting.name == policy_setting &&
        std::ranges::count(finding.advice, policy_setting, &OptionSetting::name) > 0;
    if (is_second_policy || !fixes(node, code, setting)) continue;
    finding.advice.push_back(setting);
    words += (words.empty() ? "; " : ", or ") +
             spell_advice(nodes_[node].request.options.style, setting) +
             at_the_cost_of(faults_[node], *trial(node, setting));
  }
  if (!words.empty())
    finding.message += words + (finding.advice.size() > 1 ? "," : "") + " would fix this";
}

}  // namespace rankfit
