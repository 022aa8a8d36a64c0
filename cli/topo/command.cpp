#include <fmt/format.h>

#include <memory>

#include "api/machine/chosen_topology.hpp"
#include "formats/svg/machine_svg.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/output/terminal.hpp"
#include "cli/topo/topo.hpp"

namespace rankfit::cli {
namespace {

struct TopoArguments {
  std::string source;
  std::string format = "table";
  std::string output;
  std::string capture;
};

std::string describe_machine(const Topology& topology, std::string_view format) {
  if (format == "table") return topo_table(topology);
  if (format == "svg") return machine_svg(topology);
  return topo_document(topology, format);
}

int run_topo(const TopoArguments& arguments) {
  const Topology topology = chosen_topology(arguments.source, Links::read);
  if (!arguments.capture.empty()) {
    capture_chosen_topology(arguments.source, arguments.capture);
    complain(fmt::format("captured; replay it with --topology {}", shell_word(arguments.capture)));
  }
  print_to(arguments.output, describe_machine(topology, arguments.format));
  return 0;
}

}  // namespace

Command topo_command() {
  const auto arguments = std::make_shared<TopoArguments>();
  return {.name = "topo",
          .summary = "Describe a machine and the paths between its GPUs and NICs",
          .options = {text("--topology", "SRC",
                           "An hwloc or NCCL XML file, a folder with a sys/ tree, preset:NAME or "
                           "synthetic:DESCRIPTION (default: RANKFIT_TOPOLOGY, else this machine)",
                           arguments->source),
                      choice("--format", "What to print (default: table)",
                             {"table", "json", "yaml", "svg"}, arguments->format),
                      text("-o,--output", "FILE", "Write to this file", arguments->output),
                      text("--capture", "DIR", "Also save the files read, for --topology DIR",
                           arguments->capture)},
          .run = [arguments](const std::vector<std::string>&) { return run_topo(*arguments); },
          .footer =
              "Examples:\n"
              "  rankfit topo --topology preset:dgx-a100\n"
              "  rankfit topo --format svg -o node.svg\n"
              "  rankfit topo --capture node17"};
}

}  // namespace rankfit::cli
