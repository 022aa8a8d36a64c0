#include <iostream>
#include <rankfit/load_topology.hpp>
#include <rankfit/plan.hpp>

namespace {

void print(const char* title, const rankfit::Plan& plan) {
  const rankfit::Placement& last = plan.ranks.back();
  std::cout << title << ": rank " << last.rank << " on " << last.host << " has CPUs " << last.cpus
            << '\n';
}

}  // namespace

int main() try {
  const rankfit::Topology node = rankfit::load_topology("preset:frontier");
  print("one node", rankfit::plan(node));

  const std::vector<rankfit::Host> hosts{{"a", node}, {"b", node}};
  print("a job", rankfit::plan(hosts, 32, {.no_smt = true}));
  print("two programs",
        rankfit::plan_programs(hosts, {{2, "ppr:1:node"}, {16, "ppr:1:l3cache:PE=7"}}));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
