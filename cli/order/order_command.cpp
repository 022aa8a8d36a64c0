#include <memory>

#include "formats/order/order_output.hpp"
#include "api/order/order_job.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/options/given.hpp"
#include "cli/order/summary.hpp"
#include "cli/output/progress_line.hpp"
#include "cli/output/terminal.hpp"

namespace rankfit::cli {
namespace {

struct OrderArguments {
  order::OrderRequest request;
  order::Grid grid;
  bool periodic = false;
  std::string effort;
  std::string minimize;
  std::string format = "table";
  std::string output;
};

template <class Number>
Option number_list(std::string names, std::string help, std::vector<Number>& target, Number most) {
  return {std::move(names), "LIST", std::move(help), [&target, most](const std::string& value) {
            for (const std::string_view word : split(value, ',')) {
              const std::optional<Number> number = parse_integer<Number>(word);
              if (!number || *number < 0 || *number > most)
                refuse("{} is not a whole number from 0 to {}", in_quotes(word), most);
              target.push_back(*number);
            }
          }};
}

std::optional<order::Grid> grid_of(const OrderArguments& arguments) {
  order::Grid grid = arguments.grid;
  if (arguments.periodic && !grid.periods.empty()) refuse("give --periodic or --periods, not both");
  if (arguments.periodic) grid.periods.assign(grid.dims.size(), 1);
  if (!grid.dims.empty()) return grid;
  if (arguments.periodic || grid != order::Grid())
    refuse("--periodic, --periods, --column-major and --face-bytes need --grid");
  return std::nullopt;
}

order::Order map_with_progress(const OrderArguments& arguments, const order::Traffic& traffic,
                               const order::SlotTree& tree) {
  ProgressLine line;
  const auto show = [&](double share) {
    line.update(
        [&] { return fmt::format("ordering {} ranks: {:.0f}%", tree.size(), 100 * share); });
  };
  return map_ranks(traffic, tree,
                   {arguments.effort == "high", arguments.minimize == "total", show});
}

int run_order(OrderArguments& arguments) {
  order::OrderRequest& request = arguments.request;
  request.grid = grid_of(arguments);
  const order::OrderJob job = load_job(request);
  const order::SlotTree tree(job.slots, request.distances);
  for (const std::string& note : job.notes) complain("note: " + note);
  const order::Order result = map_with_progress(arguments, job.traffic, tree);
  const std::string& format = arguments.format;
  if (format == "table") {
    print_to(arguments.output, render_order_summary(tree, result));
  } else if (format == "json" || format == "yaml") {
    print_to(arguments.output, order_document(tree, result, format));
  } else if (format == "svg") {
    print_to(arguments.output, order_svg(job.traffic, tree, result));
  } else {
    const order::LauncherFile file =
        order_for_launcher(job, tree, result, format, request.placement.cores_per_rank.value_or(1));
    print_to(arguments.output, file.text);
    complain(order_verdict(result));
    for (const std::string& note : file.notes) complain("note: " + note);
  }
  return 0;
}

}  // namespace

Command order_command() {
  const auto arguments = std::make_shared<OrderArguments>();
  order::OrderRequest& request = arguments->request;
  order::Grid& grid = arguments->grid;
  Command command{.name = "order", .summary = "Number the ranks so that heavy traffic stays close"};
  command.options = {
      text("--traffic", "FILE",
           "Read the traffic from Matrix Market, CSV or Open MPI monitoring files",
           request.traffic),
      {"--grid", "DIMS", "Use the traffic of a halo exchange on a grid, such as 32x32x16",
       [&grid](const std::string& value) { grid.dims = order::parse_dims(value); }},
      flag("--periodic", "The grid wraps around along every axis", arguments->periodic),
      number_list("--periods", "The grid wraps around along the axes marked 1, as in 1,1,0",
                  grid.periods, 1),
      flag("--column-major", "The first axis runs fastest, not the last", grid.column_major),
      number_list("--face-bytes",
                  "Bytes that a rank sends to a neighbour along each axis (default: 1)",
                  grid.face_bytes, std::int64_t{1} << 50),
      text("--slots", "FILE", "Read one slot address per line, such as leaf3.n17/pkg1/numa2",
           request.slots),
      text("--topology", "SRC", "Plan the slots on this machine, as rankfit plan does",
           request.topology),
      number("-n,--ranks", "Ranks in the job (default: those of the traffic)", request.ranks, 1,
             limits::ranks),
      number("--nodes", "The number of identical nodes", request.nodes, 1, limits::ranks),
      number("--ranks-per-node", "Put this many ranks on each node; needs no --topology",
             request.ranks_per_node, 1, limits::ranks),
      text("--hostfile", "FILE", "An Open MPI or MPICH hostfile", request.hostfile),
      text("--nodelist", "LIST", "Hosts as Slurm lists them: nid[001-016]", request.nodelist),
      text("--topology-conf", "FILE", "Slurm's topology.conf, for the switches",
           request.topology_conf)};
  add_placement_options(command.options, request.placement);
  command.options.insert(
      command.options.end(),
      {number_list("--distances",
                   "Distances between slots, from nearest to farthest, such as 1,10,100",
                   request.distances, order::greatest_distance),
       choice("--effort", "How long to search (default: normal)", {"normal", "high"},
              arguments->effort),
       choice("--minimize", "With total, the busiest node's traffic may rise (default: capped)",
              {"capped", "total"}, arguments->minimize),
       choice("--format", "What to print (default: table)",
              {"table", "json", "yaml", "cray", "slurm", "hydra", "rankfile", "svg"},
              arguments->format),
       text("-o,--output", "FILE",
            "Write the output to this file, which is replaced only on success",
            arguments->output)});
  note_given_options(command.options, request.given);
  command.run = [arguments](const std::vector<std::string>&) { return run_order(*arguments); };
  command.footer = "Example: rankfit order --grid 16x16x8 --periodic --ranks-per-node 64";
  return command;
}

}  // namespace rankfit::cli
