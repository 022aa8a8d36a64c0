// What is unusual about the machine itself. No placement fixes it, but none should pass over it in
// silence.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/node/nic_pick.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

void check_pcie_link(const PciLocation* device, std::string_view name, int rank, Faults& faults) {
  const PciHop* hop = device == nullptr ? nullptr : degraded_hop(*device);
  if (hop == nullptr) return;
  faults.add(
      {"link-degraded",
       {rank},
       fmt::format("the PCIe link of {}, on the way to {}, runs on {} of its {} lanes",
                   to_string(hop->address), name, hop->link.trained_width, hop->link.max_width),
       true});
}

void check_pcie_links(const PlacedNode& node, Faults& faults) {
  for (const Placement& rank : node.ranks) {
    for (const PlacedGpu& gpu : rank.gpus)
      check_pcie_link(node.topology().locate(gpu.id), "their GPU", rank.local_rank, faults);
    for (std::size_t index = 0; index < rank.nics.size() && node.uses_network; ++index) {
      const std::string& name = rank.nics[index].name;
      if (const auto offer = find_nic(node.topology(), name))
        check_pcie_link(&offer->nic->location, name, rank.local_rank, faults);
    }
  }
}

std::string described(const Gpu& gpu) {
  return gpu.name.empty() ? to_string(gpu.id) : fmt::format("{} ({})", to_string(gpu.id), gpu.name);
}

void check_devices_left_out(const PlacedNode& node, Faults& faults) {
  const PlanOptions& options = node.request.options;
  const MachineFacts& machine = node.topology().facts();
  const bool chose_gpus = !options.gpus.empty() || !options.gpu_indexes.empty();
  for (const Gpu& gpu : machine.gpus) {
    if (!gpu.minor || chose_gpus || node.gpus.empty() ||
        std::ranges::count(node.gpus, gpu.id, &Gpu::id) > 0)
      continue;
    faults.add({"gpu-left-out", node.all_ranks(),
                fmt::format("{} is a display adapter or an integrated GPU, and is left out beside "
                            "the far stronger ones",
                            described(gpu)),
                true});
  }
  if (!chose_gpus && node.gpus.size() > 1 && node.topology().has_unlike_gpus()) {
    faults.add({"gpus-unlike", node.all_ranks(),
                fmt::format("the node's GPUs are of different models, and all of them count as "
                            "equal; use {} to choose among them",
                            spell(options.style, "gpus")),
                true});
  }
  if (const auto& others = machine.other_accelerators; !others.empty() && !chose_gpus) {
    faults.add({"accelerator-left-out", node.all_ranks(),
                fmt::format("the node has {} that rankfit does not place, such as {} ({})",
                            counted(others.size(), "accelerator"),
                            to_string(others.front().address), others.front().description),
                true});
  }
}

void check_isolated_cpus(const PlacedNode& node, Faults& faults) {
  const CpuSet& isolated = node.topology().facts().isolated_cpus;
  if (isolated.empty()) return;
  faults.add({"cpus-isolated", node.ranks_where([&](const Placement& rank) {
                return rank.cpus.size() > 1 && rank.cpus.intersects(isolated);
              }),
              "their mask holds CPUs that isolcpus has isolated, and the kernel moves no thread to "
              "or from those",
              true});
  CpuSet left_out = isolated - node.pool;
  CpuSet allowed;
  for (const RankFacts& rank : node.request.ranks.entries()) allowed |= permitted(isolated, rank);
  left_out = left_out & allowed;
  if (left_out.empty() || node.stage != Stage::planned || node.request.options.cpus) return;
  faults.add(
      {"cpus-isolated", node.all_ranks(),
       fmt::format(
           "CPUs {} are left out, as isolcpus has isolated them; list them in {} to use them",
           to_string(left_out), spell(node.request.options.style, "cpus")),
       true});
}

}  // namespace

void check_machine(const PlacedNode& node, Faults& faults) {
  check_pcie_links(node, faults);
  check_devices_left_out(node, faults);
  check_isolated_cpus(node, faults);
  std::string assumed;
  for (const std::string& sentence : node.topology().facts().assumptions)
    add_item(assumed, " ", sentence);
  if (!assumed.empty())
    faults.add(
        {"topology-assumed", node.all_ranks(), "the machine is partly guessed. " + assumed, true});
}

}  // namespace rankfit
