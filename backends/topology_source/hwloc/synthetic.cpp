#include "backends/topology_source/hwloc/synthetic.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace rankfit::hwloc {
namespace {

int within_limit(unsigned long long cpus) {
  if (cpus > limits::cpus) refuse("it is past the limit of {} CPUs a node", limits::cpus);
  return static_cast<int>(cpus);
}

struct ReducedMachine {
  std::string description;
  std::vector<int> arities;  ///< the real ones, innermost first
  int cpus = 1;              ///< of the real machine
};

/// A number outside brackets is a level's arity; inside, it may be one of a list of OS indexes.
ReducedMachine shrink(const std::string& description) {
  ReducedMachine reduced;
  std::string& text = reduced.description;
  int brackets = 0;
  for (const char* at = description.c_str(); *at != '\0';) {
    const unsigned char before = text.empty() ? ' ' : text.back();
    brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    const bool starts_number = *at >= '0' && *at <= '9' && std::isalnum(before) == 0;
    char* end = nullptr;
    const unsigned long long number = starts_number ? std::strtoull(at, &end, 0) : 0;
    if (starts_number && brackets == 0) {
      if (reduced.arities.size() >= limits::nesting)
        refuse("it is past the limit of {} levels of nesting", limits::nesting);
      reduced.arities.insert(reduced.arities.begin(), within_limit(number));
      reduced.cpus = within_limit(number * reduced.cpus);
      text += std::to_string(std::min(number, 2ULL));
      at = end;
      continue;
    }
    if (before == ',' || text.ends_with("indexes=")) within_limit(within_limit(number) + 1);
    text += *at++;
  }
  return reduced;
}

/// From the CPUs of an object in the reduced machine to those of the real one.
std::map<int, int> real_sizes(const ReducedMachine& reduced) {
  std::map<int, int> sizes{{1, 1}};
  for (const int arity : reduced.arities) {
    const auto [small, real] = *sizes.rbegin();
    sizes[small * std::min(arity, 2)] = real * arity;
  }
  return sizes;
}

MachineFacts scale_up(MachineFacts facts, const ReducedMachine& reduced) {
  const std::map<int, int> sizes = real_sizes(reduced);
  const auto all_like = [&](const CpuSet& sample) {
    const int size = sizes.at(sample.size());
    std::vector<CpuSet> sets(reduced.cpus / size);
    for (int i = 0; i < std::ssize(sets); ++i) sets[i].insert(i * size, (i + 1) * size - 1);
    return sets;
  };
  for (auto* level :
       {&facts.cores, &facts.packages, &facts.l1_caches, &facts.l2_caches, &facts.l3_caches}) {
    if (!level->empty()) *level = all_like(level->front());
  }
  const NumaNode sample = facts.numa_nodes.front();
  const auto alike = std::ranges::count(facts.numa_nodes, sample.cpus, &NumaNode::cpus);
  facts.numa_nodes.clear();
  for (const CpuSet& cpus : all_like(sample.cpus)) {
    for (int copy = 0; copy < alike; ++copy) {
      facts.numa_nodes.push_back({static_cast<int>(facts.numa_nodes.size()), cpus});
    }
  }
  facts.allowed = facts.cpus = all_like(facts.cpus).front();
  return facts;
}

}  // namespace

MachineFacts build_synthetic(const std::string& description,
                             const std::function<MachineFacts(const std::string&)>& load) {
  constexpr int small_enough = 512;
  const ReducedMachine reduced = shrink(description);
  const bool numbered_in_order = description.find("indexes") == description.npos;
  if (reduced.cpus <= small_enough || !numbered_in_order) return load(description);
  MachineFacts facts = load(reduced.description);
  const bool nodes_at_one_level = std::ranges::all_of(facts.numa_nodes, [&](const NumaNode& node) {
    return node.cpus.size() == facts.numa_nodes.front().cpus.size();
  });
  return nodes_at_one_level ? scale_up(std::move(facts), reduced) : load(description);
}

}  // namespace rankfit::hwloc
