#include "formats/order/order_output.hpp"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "core/order/locate.hpp"
#include "formats/documents/document.hpp"
#include "formats/launchers/exports.hpp"
#include "formats/launchers/order_files.hpp"

namespace rankfit::order {
namespace {

Document load_document(const Load& load) {
  const bool is_exact = load.cost <= std::numeric_limits<std::uint64_t>::max();
  return {{"cost", is_exact ? Document(static_cast<std::uint64_t>(load.cost))
                            : Document(static_cast<double>(load.cost))},
          {"inter_node_bytes", load.inter_node_bytes},
          {"worst_node_bytes", load.worst_node_bytes}};
}

/// A host file names no slot, so say what is lost if that changes the cost.
void note_order_inside_hosts(const OrderJob& job, const SlotTree& tree, const Order& order,
                             LauncherFile& file) {
  const std::vector<int> rank_in = inverse(ascending_on_each_host(job.slots, order.slot_of));
  const Cost cost = load_of(job.traffic, tree, translated(tree.slot_at(), rank_in)).cost;
  if (cost <= order.after.cost) return;
  file.notes.push_back(
      fmt::format("a host file cannot order the ranks inside a host, so the cost is {}, not {}; "
                  "use --format rankfile or cray to keep the whole order",
                  cost, order.after.cost));
}

std::string rankfile_for(const OrderJob& job, const Order& order, int cores_per_rank,
                         std::vector<std::string>& notes) {
  if (!job.plan) {
    notes.push_back(
        fmt::format("each host's slots are taken to be its cores in order, {} a slot; "
                    "--cores-per-rank changes that",
                    cores_per_rank));
    return as_counted_rankfile(job.slots, order.slot_of, cores_per_rank);
  }
  check_host_names(job.slots);
  if (!job.plan->ranks.front().gpus.empty())
    notes.emplace_back("a rankfile binds CPUs only; rankfit run --keep-cpus then adds the GPUs");
  return as_rankfile(reordered_plan(*job.plan, order.slot_of), job.hosts, !job.hosts_are_named);
}

}  // namespace

std::string order_document(const SlotTree& tree, const Order& order, std::string_view format) {
  DocumentWriter writer(format);
  writer.field("slots", order.slot_of);
  writer.field("before", load_document(order.before));
  writer.field("after", load_document(order.after));
  writer.field("distances", tree.distances());
  return std::move(writer).finish();
}

LauncherFile order_for_launcher(const OrderJob& job, const SlotTree& tree, const Order& order,
                                std::string_view format, int cores_per_rank) {
  if (format == "cray") return {as_cray_rank_order(job.slots, order.slot_of)};
  LauncherFile file;
  if (format == "rankfile") {
    file.text = rankfile_for(job, order, cores_per_rank, file.notes);
  } else {
    file.text = format == "slurm" ? as_slurm_hostfile(job.slots, order.slot_of)
                                  : as_hydra_hostfile(job.slots, order.slot_of);
    note_order_inside_hosts(job, tree, order, file);
  }
  if (!job.hosts_are_named && (format != "rankfile" || !job.plan || job.hosts.size() > 1))
    file.notes.emplace_back(
        "the hosts have no real names; name them with --nodelist or --hostfile");
  return file;
}

std::string byte_amount(std::int64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  auto amount = static_cast<double>(bytes) / 1000;
  std::size_t prefix = 0;
  for (; amount >= 999.5; ++prefix) amount /= 1000;
  return fmt::format("{:.3g} {}B", amount, "kMGTPE"[prefix]);
}

}  // namespace rankfit::order
