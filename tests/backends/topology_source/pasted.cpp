// The text of nvidia-smi topo -m, with or without lscpu.

#include <fmt/format.h>

#include <random>
#include <rankfit/plan.hpp>

#include "formats/documents/topo_document.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

const std::string smi_heading =
    "\tGPU0\tGPU1\tGPU2\tNIC0\tNIC1\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID\n";
const std::string smi_rows =
    "GPU0\t X \tNV4\tSYS\tPXB\tSYS\t4-7,12-15\t1\t\tN/A\n"
    "GPU1\tNV4\t X \tSYS\tNODE\tSYS\t4-7,12-15\t1\t\tN/A\n"
    "GPU2\tSYS\tSYS\t X \tSYS\tPIX\t0-3,8-11\t0\t\tN/A\n"
    "NIC0\tPXB\tNODE\tSYS\t X \tSYS\n"
    "NIC1\tSYS\tSYS\tPIX\tSYS\t X \n";
const std::string smi_legend =
    "\nLegend:\n\n  X    = Self\n  SYS  = Across NUMA nodes\n\n"
    "NIC Legend:\n\n  NIC0: mlx5_4\n  NIC1: mlx5_bond_0\n";
const std::string smi_text = smi_heading + smi_rows + smi_legend;
const std::string lscpu_text =
    "CPU(s):   16\n  On-line CPU(s) list: 0-15\n  Thread(s) per core:  2\n  Core(s) per socket: 8\n"
    "  Socket(s): 1\n  NUMA node(s): 2\n  NUMA node0 CPU(s): 0-3,8-11\n"
    "  NUMA node1 CPU(s): 4-7,12-15\n";

std::string as_json(const std::string& text) { return topo_document(load_text(text), "json"); }

std::string assumed(const Topology& machine) {
  std::string all;
  for (const std::string& assumption : machine.facts().assumptions) all += assumption;
  return all;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(pasted)

BOOST_AUTO_TEST_CASE(the_table_gives_links_paths_and_numa_nodes) {
  const Topology machine = load_text(smi_text);
  BOOST_TEST(link_words(machine) == "0-1 NVLink 100000 x4");
  BOOST_TEST(path_words(machine, "ffff:00:00.0", "mlx5_4") == "PXB 0");
  BOOST_TEST(path_words(machine, "ffff:01:00.0", "mlx5_4") == "PHB 0");
  BOOST_TEST(path_words(machine, "ffff:02:00.0", "mlx5_bond_0") == "PIX 0");
  BOOST_TEST(nic_named(machine, "mlx5_4").location.numa.value() == 1);
  BOOST_TEST(to_string(plan(machine).ranks.at(1).cpus) == "6-7,14-15");
  BOOST_TEST(plan(machine).findings.back().code == "topology-assumed");
  BOOST_TEST(mentions(assumed(machine), "all are made up"));
  BOOST_TEST(mentions(assumed(machine), "cannot tell which CPUs share a core"));
  BOOST_TEST(machine.packages().size() == 2U);
}

BOOST_AUTO_TEST_CASE(lscpu_gives_cores_and_sockets) {
  BOOST_TEST(as_json(lscpu_text + smi_text) == as_json(smi_text + "$ lscpu\n" + lscpu_text));
  const Topology machine = load_text(smi_text + lscpu_text);
  BOOST_TEST(machine.packages().size() == 1U);
  BOOST_TEST(to_string(machine.cores().at(0).cpus) == "0,8");

  const auto adjacent = [](const std::string& text) {
    return edited(edited(text, "0-3,8-11", "0-7"), "4-7,12-15", "8-15");
  };
  BOOST_TEST(to_string(load_text(adjacent(smi_text + lscpu_text)).cores().at(0).cpus) == "0-1");
  BOOST_TEST(load_text(adjacent(smi_text)).cores().size() == 16U);
  BOOST_TEST(
      to_string(load_text(edited(smi_text, "0-3,8-11", "0-1") + lscpu_text).allowed_cpus()) ==
      "0-1,4-7,12-15");

  const Topology hybrid = load_text(
      "GPU0 CPU Affinity\nGPU0 X 0-5\nCPU(s): 6\nThread(s) per core: 2\nCore(s) per socket: 4\n"
      "Socket(s): 1\n");
  BOOST_TEST(spelt(hybrid.facts().cores) == "0-1 2-3 4 5");
}

BOOST_AUTO_TEST_CASE(the_way_that_it_was_pasted_changes_nothing) {
  const std::string clean = as_json(smi_text);
  const std::string markdown = "|" +
                               edited(edited(smi_heading, "\t", " | "), "\n", "|\n|---|:-:|\n") +
                               edited(smi_rows, "\t", " | ") + edited(smi_legend, "_", "\\_");
  const std::string spreadsheet =
      edited(edited(edited(smi_text, "4-7,12-15", "\"4-7,12-15\""), "0-3,8-11", "\"0-3,8-11\""),
             "\t", ",");
  const std::string peers = "\tGPU0\tGPU1\nGPU0\tX\tOK\nGPU1\tOK\tX\n\n";
  const std::vector<std::string> pastes{
      edited(smi_text, "\t", "   "),
      edited(smi_text, "\n", "\r\n"),
      edited(smi_text, "\n", "\n\n"),
      edited(smi_text, "\t", "\u00a0"),
      edited(smi_text, "-", "\u2013"),
      "> " + edited(smi_text, "\n", "\n> "),
      "[rank0]: " + edited(smi_text, "\n", "\n[rank0]: "),
      "<details>\nGPU0 and GPU1 are slow\n```\n$ nvidia-smi topo -m\n" + smi_text + "```",
      edited(edited(smi_text, "\tGPU0\t", "\t\x1b[4mGPU0\t"), "ID\n", "ID\x1b[0m\n"),
      edited(edited(smi_text, "\tGPU0\t", "\t[4mGPU0\t"), "ID\n", "ID^[[0m\n"),
      edited(edited(smi_text, "\tNUMA Affinity", "\nNUMA Affinity"), "\t4-7", "\n4-7"),
      markdown,
      spreadsheet,
      peers + smi_text,
      smi_heading + smi_rows + "This node is slow\n" + smi_legend,
      smi_text + "CPU(s): 16\nNUMA-Knoten0 CPU(s): 0-3\n",
      smi_text + smi_text};
  for (const std::string& text : pastes) {
    BOOST_TEST_INFO_SCOPE(text);
    BOOST_TEST(as_json(text) == clean);
  }
}

BOOST_AUTO_TEST_CASE(what_a_container_leaves_blank_is_unknown) {
  const Topology machine = load_text(edited(smi_text, "4-7,12-15\t1", "\t"));
  BOOST_TEST(machine.gpus().size() == 3U);
  BOOST_TEST(!load_text("GPU0 GPU1 CPU Affinity\nGPU0 X PHB N/A\nGPU1 PHB X N/A").knows_cores());
  BOOST_TEST(mentions(assumed(load_text(smi_heading + smi_rows)), "legend of NICs is missing"));
}

BOOST_AUTO_TEST_CASE(lists_that_nvidia_smi_shortens_or_lengthens_are_understood) {
  const std::string heading = "GPU0 GPU1 CPU Affinity NUMA Affinity GPU NUMA ID\n";
  const std::string cut = heading + "GPU0 X SYS 0,2,4,6,8,10 0 N/A\nGPU1 SYS X 1,3,5,7,9, 1 N/A\n";
  BOOST_TEST(mentions(assumed(load_text(cut)), "most CPUs are missing"));
  const Topology whole = load_text(
      cut + "NUMA node0 CPU(s): 0,2,4,6,8,10,12,\n  14\nNUMA node1 CPU(s): 1,3,5,7,9,11,13,15\n");
  BOOST_TEST(to_string(plan(whole).ranks.at(0).cpus) == "0,2,4,6,8,10,12,14");

  const Topology grace =
      load_text(heading + "GPU0 X NV18 72-143 1,18-33 18\nGPU1 NV18 X 0-71 0,2-17 N/A\n");
  BOOST_TEST(grace.gpus().at(0).location.numa.value() == 1);
  BOOST_TEST(grace.facts().numa_nodes.back().nearest.value() == 1);
}

BOOST_AUTO_TEST_CASE(a_contradiction_or_a_cut_is_refused_with_its_row) {
  const auto refused = [](std::string_view from, std::string_view to, std::string_view words) {
    return text_is_refused(edited(smi_text, from, to), words);
  };
  BOOST_TEST(
      refused("GPU1\tNV4", "GPU1\tNV2", "the row GPU1 has NV2 under GPU0, but the row GPU0"));
  BOOST_TEST(refused("NIC0\tPXB\t", "NIC0\t", "the row NIC0: it has 4 cells"));
  BOOST_TEST(refused("GPU1\tNV4\t X ", "GPU1\tNV4\tPIX", "the row GPU1 has PIX under GPU1"));
  BOOST_TEST(refused("NIC1\tSYS", "NIC0\tSYS", "the row NIC0: it comes twice"));
  BOOST_TEST(refused("NIC1\tSYS", "NIC7\tSYS", "the row 'NIC7' has no column"));
  BOOST_TEST(refused("0-3,8-11\t0", "0-3,8-11\t1", "the row GPU2 has the CPUs 0-3,8-11 on NUMA"));
  BOOST_TEST(refused("  NIC1: mlx5_bond_0\n", "", "legend of NICs is cut off: it has no NIC1"));
  BOOST_TEST(text_is_refused(smi_rows, "no heading is above the row GPU0"));
  BOOST_TEST(text_is_refused(smi_text + edited(smi_text, "NV4", "NV2"), "two different tables"));
  BOOST_TEST(text_is_refused(edited(smi_text, "0-3,8-11", "16-19") + lscpu_text, "the row GPU2"));
  BOOST_TEST(text_is_refused(smi_text + lscpu_text.substr(0, lscpu_text.size() - 3), "lscpu: "));
  BOOST_TEST(text_is_refused("GPU0 GPU1 CPU Affinity\nGPU0 X PIX 0-3\nGPU1 PIX X 4-7",
                             "the row GPU1 puts it on another NUMA node than GPU0"));

  const std::string table = smi_heading + smi_rows;
  for (std::size_t size = smi_heading.size(); size <= table.rfind('X'); ++size) {
    BOOST_TEST_INFO_SCOPE(table.substr(0, size));
    BOOST_TEST(text_is_refused(table.substr(0, size), "row"));
  }
}

BOOST_AUTO_TEST_CASE(every_cell_comes_back_even_where_no_tree_explains_it) {
  std::mt19937 engine(19);
  const std::vector<std::string> words{"PIX", "PXB", "PHB", "NODE", "SYS"};
  for (int trial = 0; trial < 100; ++trial) {
    constexpr int size = 6;
    std::array<std::array<std::string, size>, size> cells;
    std::string text = "GPU0 GPU1 GPU2 mlx5_0 mlx5_1 mlx5_2 CPU Affinity\n";
    for (int one = 0; one < size; ++one) {
      for (int other = one; other < size; ++other) {
        const std::string& word = trial % 2 == 0 ? words[engine() % 4] : words[2 + engine() % 3];
        cells[one][other] = cells[other][one] = one == other ? "X" : word;
      }
      text += one < 3 ? fmt::format("GPU{}", one) : fmt::format("mlx5_{}", one - 3);
      for (const std::string& cell : cells[one]) text += ' ' + cell;
      text += one < 3 ? " 0-7\n" : "\n";
    }
    const Topology machine = load_text(text);
    for (int gpu = 0; gpu < 3; ++gpu) {
      for (int other = gpu + 1; other < size; ++other) {
        const PciLocation& to =
            other < 3 ? machine.gpus()[other].location : machine.nics()[other - 3].location;
        BOOST_REQUIRE_MESSAGE(to_string(path_between(machine.gpus()[gpu].location, to).type) ==
                                  (cells[gpu][other] == "NODE" ? "PHB" : cells[gpu][other]),
                              text);
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
