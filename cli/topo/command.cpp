#include <fmt/format.h>

#include <memory>

#include "api/machine/chosen_topology.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output/terminal.hpp"
#include "cli/topo/topo.hpp"
#include "formats/svg/machine_svg.hpp"

namespace rankfit::cli {
namespace {

std::string describe_machine(const Topology& topology, std::string_view format) {
  if (format == "table") return topo_table(topology);
  if (format == "svg") return machine_svg(topology);
  return topo_document(topology, format);
}

int run_topo(const Settings& given, const std::vector<std::string>& /*words*/) {
  const Topology topology = chosen_topology(given->topology, Links::read_with_condition);
  if (!given->capture.empty()) {
    capture_chosen_topology(given->topology, given->capture);
    complain(fmt::format("captured; replay it with --topology {}", shell_word(given->capture)));
  }
  print_to(given->output, describe_machine(topology, given->format));
  return 0;
}

}  // namespace

Command topo_command() {
  return {.name = "topo",
          .summary = "Describe a machine and the paths between its GPUs and NICs",
          .use = Use::topo,
          .run = run_topo,
          .footer =
              "Examples:\n"
              "  rankfit topo --topology preset:dgx-a100\n"
              "  rankfit topo --format svg -o node.svg\n"
              "  rankfit topo --capture node17"};
}

}  // namespace rankfit::cli
