#include "formats/order/order_output.hpp"

#include <fmt/format.h>

#include <algorithm>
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

/// A host file names no slot, so each host's ranks take its slots in ascending order.
Cost cost_of_host_file(const OrderJob& job, const SlotTree& tree, const Order& order) {
  const std::vector<int> rank_in = inverse(ascending_on_each_host(job.slots, order.slot_of));
  return load_of(job.traffic, tree, translated(tree.slot_at(), rank_in)).cost;
}

std::string rankfile_for(const OrderJob& job, std::span<const int> slot_of, int cores_per_rank,
                         std::vector<std::string>& notes) {
  if (!job.plan) {
    notes.push_back(
        fmt::format("each host's slots are taken to be its cores in order, {} a slot; "
                    "--cores-per-rank changes that",
                    cores_per_rank));
    return as_counted_rankfile(job.slots, slot_of, cores_per_rank);
  }
  check_host_names(job.slots);
  if (!job.plan->ranks.front().gpus.empty())
    notes.emplace_back("a rankfile binds CPUs only; rankfit run --keep-cpus then adds the GPUs");
  return as_rankfile(reordered_plan(*job.plan, slot_of), job.hosts, !job.hosts_are_named);
}

LauncherFile launcher_file(const OrderJob& job, std::span<const int> slot_of,
                           std::string_view format, int cores_per_rank) {
  if (format == "cray") return {as_cray_rank_order(job.slots, slot_of)};
  LauncherFile file;
  if (format == "rankfile") {
    file.text = rankfile_for(job, slot_of, cores_per_rank, file.notes);
  } else {
    file.text = format == "hydra" ? as_hydra_hostfile(job.slots, slot_of)
                                  : as_slurm_hostfile(job.slots, slot_of);
  }
  if (!job.hosts_are_named && (format != "rankfile" || !job.plan || job.hosts.size() > 1))
    file.notes.emplace_back(
        "the hosts have no real names; name them with --nodelist or --hostfile");
  return file;
}

Document axes_document(const NodeJob& job, const NodeOrder& order) {
  Document axes = Document::array();
  for (std::size_t index = 0; const MeshAxis& axis : job.mesh.axes) {
    axes.push_back({{"name", axis.name},
                    {"size", axis.size},
                    {"bytes", axis.bytes},
                    {"kept", axis.is_kept},
                    {"spanning_before", order.before.spanning[index]},
                    {"spanning_after", order.after.spanning[index]}});
    ++index;
  }
  return axes;
}

Document load_document(const NodeLoad& load) {
  Document document = load_document(load.load);
  document["split_groups"] = load.split;
  document["bytes_by_level"] = load.bytes_meeting_at;
  return document;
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

std::string order_document(const NodeJob& job, const NodeOrder& order,
                           std::span<const std::string> notes, std::string_view format) {
  DocumentWriter writer(format);
  writer.field("hosts", hosts_in_order(job, order));
  writer.field("left_out", hosts_left_out(job, order));
  writer.field("ranks_per_node", job.ranks_per_node);
  writer.field("slots", slots_of_ranks(order.host_of, job.ranks_per_node));
  writer.field("before", load_document(order.before));
  writer.field("after", load_document(order.after));
  writer.field("distances", order.distances);
  Document levels = Document::array();
  for (int level = 0; level < job.hosts.levels(); ++level)
    levels.push_back(job.hosts.level_noun(level, false));
  writer.field("levels", levels);
  Document mesh = Document::object();
  for (const auto& [name, size] : job.mesh.shape) mesh[name] = size;
  writer.field("mesh", mesh);
  writer.list("axes");
  for (const Document& axis : axes_document(job, order)) writer.item(axis);
  writer.field("notes", std::vector(notes.begin(), notes.end()));
  return std::move(writer).finish();
}

LauncherFile order_for_launcher(const OrderJob& job, const SlotTree& tree, const Order& order,
                                std::string_view format, int cores_per_rank) {
  LauncherFile file = launcher_file(job, order.slot_of, format, cores_per_rank);
  file.cost = format == "slurm" || format == "hydra" ? cost_of_host_file(job, tree, order)
                                                     : order.after.cost;
  return file;
}

LauncherFile order_for_launcher(const NodeJob& job, const NodeOrder& order, std::string_view format,
                                int cores_per_rank) {
  // The launcher has only the hosts that are used, in the order given.
  std::vector<int> used = order.host_of;
  std::ranges::sort(used);
  std::vector<int> host_of = order.host_of;
  for (int& host : host_of)
    host = static_cast<int>(std::ranges::lower_bound(used, host) - used.begin());
  const int each = format == "nodes" ? 1 : job.ranks_per_node;
  LauncherFile file = launcher_file(
      {.slots = job.hosts.slots_on(used, each), .hosts_are_named = job.hosts_are_named},
      slots_of_ranks(host_of, each), format, cores_per_rank);
  file.cost = order.after.load.cost;
  return file;
}

}  // namespace rankfit::order
