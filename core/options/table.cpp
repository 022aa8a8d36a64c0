#include "core/options/table.hpp"

#include <array>
#include <climits>

#include "base/limits.hpp"
#include "core/options/parsers.hpp"
#include "core/order/slots.hpp"

namespace rankfit {
namespace {

/// A row, with words for the columns that most rows leave alone.
struct OptionRow : Option {
  constexpr OptionRow(std::string_view flag, std::string_view value, EnumSet<Use> taken_by,
                      decltype(parse) parser, std::string_view text)
      : Option{flag, value, text, parser, taken_by} {}

  template <class Member, class Value>
  [[nodiscard]] constexpr OptionRow with(Member Option::* column, Value value) const {
    OptionRow row = *this;
    row.*column = value;
    return row;
  }
  [[nodiscard]] constexpr OptionRow under(std::string_view heading) const {
    return with(&Option::group, heading);
  }
  /// RANKFIT_OPTIONS may give it. It describes one launch, so a site may not.
  [[nodiscard]] constexpr OptionRow user_default() const {
    return with(&Option::origins, origins | EnumSet{Origin::user});
  }
  [[nodiscard]] constexpr OptionRow any_default() const {
    return with(&Option::origins, origins | EnumSet{Origin::user, Origin::launcher, Origin::site});
  }
  [[nodiscard]] constexpr OptionRow for_program() const {
    return any_default().with(&Option::scope, Scope::program).under("The program's environment");
  }
  [[nodiscard]] constexpr OptionRow list() const { return with(&Option::is_list, true); }
  [[nodiscard]] constexpr OptionRow of_cpus() const { return with(&Option::chooses_cpus, true); }
  [[nodiscard]] constexpr OptionRow per_rank() const { return with(&Option::scope, Scope::rank); }
};

constexpr EnumSet<Use> placing_commands{Use::plan, Use::run,      Use::prolog,
                                        Use::show, Use::simulate, Use::order};

constexpr OptionRow placement_row(std::string_view name, std::string_view value_name,
                                  PlacementField field, std::string_view help) {
  return OptionRow(name, value_name, placing_commands | EnumSet{Use::library}, nullptr, help)
      .any_default()
      .with(&Option::field, field)
      .with(&Option::scope, Scope::node)
      .under("Placement");
}

constexpr auto all_options = [] {
  using namespace parsers;
  using enum Use;
  using O = Options;
  using Row = OptionRow;
  constexpr int seconds_in_a_day = 86'400;
  constexpr std::string_view meeting = "Meeting the node's other ranks";
  constexpr std::string_view output = "Output";
  constexpr std::string_view network = "The network";
  constexpr std::string_view training = "A training job";
  const EnumSet<Use> starting{run, prolog, library};
  const auto output_format = [&](Use use, std::string_view formats) {
    return Row("format", formats, {use}, format, "What to print (default: table)").under(output);
  };

  return std::to_array<Option>({
      // The placement options come first.
      placement_row("cpus", "LIST|all", placement_field<&PlanOptions::cpus>,
                    "Use only these CPUs, given as OS numbers such as 0-7,64-71")
          .of_cpus()
          .with(&Option::uses, placing_commands)
          .with(&Option::parse, [](O& all, OptionText) { all.all_cpus = !all.placement.cpus; }),
      placement_row("reserve", "LIST", placement_field<&PlanOptions::reserve>,
                    "Leave out the cores that these CPUs are on")
          .of_cpus()
          .list(),
      placement_row("gpus", "IDS", {set_gpus, get_gpus, reset_gpus},
                    "Use only these GPUs, by PCI address or by index in topo")
          .list(),
      placement_row("nics", "IDS|NAMES", placement_field<&PlanOptions::nics>, "Use only these NICs")
          .list(),
      placement_row("cores-per-rank", "N|equal|all", placement_field<&PlanOptions::cores_per_rank>,
                    "Cores for each rank (default: as many as possible)")
          .of_cpus()
          .per_rank(),
      placement_row("gpus-per-rank", "N|all", placement_field<&PlanOptions::gpus_per_rank>,
                    "GPUs for each rank (default: 1)")
          .per_rank(),
      placement_row("nics-per-rank", "N|all", placement_field<&PlanOptions::nics_per_rank>,
                    "NICs for each rank (default: 1)")
          .per_rank(),
      placement_row("no-smt", "", placement_field<&PlanOptions::no_smt>,
                    "Use one thread of each core")
          .of_cpus(),
      placement_row("oversubscribe", "", placement_field<&PlanOptions::oversubscribe>,
                    "Allow more ranks than threads or slots"),
      placement_row("map-by", "PATTERN", placement_field<&PlanOptions::map_by>,
                    "Map by a level, or by a pattern: ppr:N:LEVEL[,N:LEVEL...][:PE=n]")
          .of_cpus(),
      placement_row("rank-by", "slot|node|LEVEL", placement_field<&PlanOptions::rank_by>,
                    "Number the ranks round-robin over these objects")
          .of_cpus(),
      placement_row("bind-to", "none|LEVEL", placement_field<&PlanOptions::bind_to>,
                    "Bind each rank to one object of this level, such as a socket")
          .of_cpus(),

      // Which CPUs may be handed out.
      Row("keep-cpus", "", {run, prolog}, plain<&O::keep_cpus>,
          "Leave the CPUs as they are; only pick GPUs and NICs")
          .any_default()
          .under("Placement"),
      Row(
          "divide", "", {simulate},
          [](O& all, OptionText text) {
            all.cpu_policy = parse_switch(text.value) ? CpuPolicy::divide : CpuPolicy::keep;
          },
          "Divide the ranks' CPUs between them, as run does")
          .under("Placement"),
      Row("cpus", "keep|divide|all|LIST", {library}, cpus_of_program, ""),
      Row("cpu-policy", "keep|divide|widen", {library}, choice<CpuPolicy, &O::cpu_policy>, ""),
      Row(
          "keep-cpus", "", {library},
          [](O& all, OptionText text) {
            all.cpu_policy = parse_switch(text.value) ? CpuPolicy::keep : CpuPolicy::divide;
          },
          ""),
      Row("require-gpu", "", {simulate, library}, plain<&O::require_gpu>,
          "Fail if a rank gets no GPU")
          .under("Placement"),

      // The machine and the hosts.
      Row("topology", "SRC", {plan, order, topo}, plain<&O::topology>,
          "The machine: a file, a folder with a sys/ tree, preset:NAME or synthetic:DESCRIPTION"),
      Row("ranks", "N", {plan}, number<1, limits::ranks, &O::ranks>,
          "Ranks in the job (default: one per GPU, else one per NUMA node)")
          .with(&Option::letter, 'n'),
      Row("ranks", "N", {order}, number<1, limits::ranks, &O::ranks>,
          "Ranks in the job (default: those of the traffic)")
          .with(&Option::letter, 'n'),
      Row("nodes", "N", {plan, order, library}, number<1, limits::ranks, &O::nodes>,
          "The number of identical nodes"),
      Row("ranks-per-node", "N", {order}, number<1, limits::ranks, &O::ranks_per_node>,
          "Put this many ranks on each node; needs no --topology"),
      Row("hostfile", "FILE", {plan, order, library}, plain<&O::hostfile>,
          "A hostfile of an MPI or a scheduler"),
      Row("nodelist", "LIST", {order}, plain<&O::nodelist>,
          "Hosts as Slurm lists them: nid[001-016]"),
      Row("scenario", "FILE", {simulate}, plain<&O::scenario>, "The nodes and their ranks, in JSON")
          .with(&Option::is_positional, true),
      Row("seed", "N", {simulate}, number<0, INT_MAX, &O::seed>,
          "Seed for the order in which the simulated ranks run (default: 0)"),
      Row("scenario", "FILE", {show}, plain<&O::scenario>,
          "Audit the simulated cluster in this JSON file instead"),
      Row("pid", "N", {show}, number<1, INT_MAX, &O::pid>,
          "Audit the running job of this launcher, script or rank instead"),
      Row("job", "ID", {show}, plain<&O::job>,
          "Audit this scheduler job's ranks on this node instead"),
      Row("node", "", {show}, plain<&O::whole_node>,
          "Audit every job and step that is running on this node instead"),

      // Looking for faults.
      Row("measure", "", {show}, plain<&O::measure>,
          "Measure memory and GPU copies, as the ranks are bound and as rankfit would bind them"),
      Row("waste", "", {show}, plain<&O::waste>,
          "Warn if a running job leaves a GPU or most of its cores unused"),
      Row("expect", "SRC", {compare}, plain<&O::expect>,
          "Compare with this good node, and not with the majority"),
      Row("timeout", "N", {show, compare}, number<1, seconds_in_a_day, &O::driver_seconds>,
          "Seconds after which a node's GPU driver counts as hung (default: 20)"),
      Row("shared-folder", "DIR", {compare}, plain<&O::shared_folder>,
          "Where a job's nodes meet without MPI (default: the current folder)"),

      // Starting a program.
      Row("farm", "N|auto", {run}, farm, "Plan the node for N tasks, and wait for a free slot")
          .user_default(),
      Row("best-effort", "", {run}, plain<&O::best_effort>,
          "If placing fails, warn and start the program unplaced")
          .any_default(),
      Row("node-order", "FILE", {run}, plain<&O::node_order>,
          "Renumber RANK and its relatives, so that the nodes follow this list of hosts"),
      Row("rank-order", "FILE", {run}, plain<&O::rank_order>,
          "Place each node's ranks as the JSON of rankfit order does")
          .user_default(),
      // A prolog is a child of its task, and cannot set the task's memory policy.
      Row("mem", "local|preferred|interleave|hbm|none", {run, library}, memory_policy,
          "Memory policy over the rank's NUMA nodes (default: none)")
          .for_program(),
      Row("expose", "own|first|ranked|keep", starting,
          choice<Exposure, &O::environment, &EnvironmentRequest::exposure>,
          "Which GPUs the program sees (default: own; ranked where LOCAL_RANK is set)")
          .for_program(),
      Row("gpu-names", "index|uuid", starting,
          choice<GpuNames, &O::environment, &EnvironmentRequest::gpu_names>,
          "How variables name GPUs (default: index, where that is sure to be right)")
          .for_program(),
      Row("omp-threads", "cores|cpus|N|keep", starting, omp_threads,
          "What OMP_NUM_THREADS becomes (default: cores, unless it is set)")
          .for_program(),
      Row("set", "omp,ucx,ofi", starting, variable_groups,
          "Also set OpenMP's places, or a transport's NIC variable")
          .for_program()
          .list(),
      Row("timeout", "N", starting, number<1, seconds_in_a_day, &O::timeout_seconds>,
          "Seconds to wait for the node's other ranks (default: 60), or for a farm's slot")
          .any_default()
          .under(meeting),
      Row("local-rank", "N", starting,
          number<0, limits::ranks - 1, &O::overrides, &LauncherOverrides::local_rank>,
          "This rank's number on its node, in place of the launcher's")
          .user_default()
          .under(meeting),
      Row("local-size", "N", starting,
          number<1, limits::ranks, &O::overrides, &LauncherOverrides::local_size>,
          "The job's ranks on this node, in place of the launcher's")
          .user_default()
          .under(meeting),
      Row("job-id", "TEXT", starting, plain<&O::overrides, &LauncherOverrides::job>,
          "A name shared by this job's ranks, in place of the launcher's job id")
          .user_default()
          .under(meeting),

      Row("is-worker", "", {library}, plain<&O::is_worker>, ""),

      // The task prolog.
      Row("prolog", "observe|safe|full", {prolog}, choice<PrologMode, &O::prolog_mode>, "")
          .any_default(),
      Row("log", "syslog|none|FILE", {prolog}, log_target, "")
          .with(&Option::origins, EnumSet{Origin::site}),
      Row("default-mode", "observe|safe|full", {prolog_script}, choice<PrologMode, &O::prolog_mode>,
          "The mode if neither the site nor the user sets one (default: full)"),

      // Rank order.
      Row("topology-conf", "FILE", {order}, plain<&O::topology_conf>,
          "The network: topology.conf, topology.yaml, ibnetdiscover's output, or kubectl's nodes")
          .under(network),
      Row("topology-name", "NAME", {order}, plain<&O::topology_name>,
          "Which topology of topology.yaml (default: the cluster's default)")
          .under(network),
      Row("node-labels", "KEYS", {order}, plain<&O::node_labels>,
          "The Kubernetes labels that name a node's switches, from the top down")
          .list()
          .under(network),
      Row("slots", "FILE", {order}, plain<&O::slots>,
          "Read one slot address per line, such as leaf3.n17/pkg1/numa2")
          .under(network),
      Row("distances", "LIST", {order}, numbers<order::greatest_distance, &O::distances>,
          "Distances between slots, from nearest to farthest, such as 1,10,100")
          .under(network),
      Row("effort", "normal|high", {order, library},
          choice<bool, &O::order, &OrderOptions::high_effort>,
          "How long to search (default: normal)"),
      Row("minimize", "capped|total", {order, library},
          choice<bool, &O::order, &OrderOptions::minimize_total>,
          "With total, the busiest node's traffic may rise (default: capped)"),
      Row("whole-nodes", "", {order}, plain<&O::whole_nodes>,
          "Order only the nodes, each of which keeps consecutive ranks (default with a mesh)"),
      Row("mesh", "AXES", {order}, plain<&O::meshes>,
          "Axes and their sizes, the last running fastest: pp=4,dp,tp=8. Repeat it for a second "
          "mesh")
          .list()
          .with(&Option::separator, ';')
          .under(training),
      Row("megatron", "SIZES", {order}, plain<&O::megatron>,
          "Megatron's sizes, from which its two meshes follow: tp=4,pp=4,ep=32")
          .list()
          .under(training),
      Row("axis-bytes", "LIST", {order}, plain<&O::axis_bytes>,
          "What a rank sends along each axis in a step: pp=2G,dp=70G")
          .list()
          .under(training),
      Row("keep-together", "AXES|none", {order}, plain<&O::keep_together>,
          "Keep these axes' groups inside an NVLink domain or a leaf (default: tp,cp,ep)")
          .list()
          .under(training),
      Row("check", "", {order}, plain<&O::check>,
          "Exit with status 1 if a group to keep together is split")
          .under(training),
      Row("traffic", "FILE", {order}, plain<&O::traffic>,
          "Read the traffic from Matrix Market, CSV or Open MPI monitoring files")
          .under("Traffic"),
      Row("traffic-layout", "WORDS", {order}, plain<&O::traffic_layout>,
          "How to read a table that has two readings, such as matrix,labels or list,from-1")
          .under("Traffic"),
      Row("traffic-columns", "FROM,TO,BYTES", {order}, plain<&O::traffic_columns>,
          "The columns of a list of pairs, by heading or by number")
          .under("Traffic"),
      Row(
          "grid", "DIMS", {order},
          [](O& all, OptionText text) { all.grid.dims = order::parse_dims(text.value); },
          "Use the traffic of a halo exchange on a grid, such as 32x32x16")
          .under("Traffic"),
      Row("periodic", "", {order}, plain<&O::periodic>, "The grid wraps around along every axis")
          .under("Traffic"),
      Row("periods", "LIST", {order}, numbers<1, &O::grid, &order::Grid::periods>,
          "The grid wraps around along the axes marked 1, as in 1,1,0")
          .under("Traffic"),
      Row("column-major", "", {order}, plain<&O::grid, &order::Grid::column_major>,
          "The first axis runs fastest, not the last")
          .under("Traffic"),
      Row("face-bytes", "LIST", {order},
          numbers<std::int64_t{1} << 50, &O::grid, &order::Grid::face_bytes>,
          "Bytes that a rank sends to a neighbour along each axis (default: 1)")
          .under("Traffic"),

      // Output.
      output_format(plan, "table|json|yaml|rankfile|slurm|hydra|intel|svg"),
      output_format(order, "table|json|yaml|nodes|node-rank|cray|slurm|hydra|rankfile|svg"),
      output_format(simulate, "table|json|yaml"),
      output_format(show, "table|json|yaml|svg"),
      output_format(topo, "table|json|yaml|svg"),
      output_format(compare, "table|json|yaml"),
      Row("output", "FILE", {plan, order, simulate, topo}, plain<&O::output>,
          "Write the output to this file, which is replaced only on success")
          .with(&Option::letter, 'o')
          .under(output),
      Row("output", "FILE", {record}, plain<&O::output>,
          "Write the job's traffic to this file (default: traffic.mtx)")
          .with(&Option::letter, 'o')
          .under(output),
      Row("all", "", {plan, show, simulate}, plain<&O::all_nodes>,
          "Show every node, not one of each kind")
          .under(output),
      Row("compare", "", {simulate}, plain<&O::compare>,
          "Also show what \"local rank modulo GPUs\" would take")
          .under(output),
      Row("capture", "DIR", {topo}, plain<&O::capture>,
          "Also save the files read, for --topology DIR")
          .under(output),
      Row("check", "", {show}, plain<&O::check>, "Exit with status 1 if there is a warning")
          .under(output),
      Row("threads", "", {show}, plain<&O::threads>,
          "Show each OpenMP thread, as when OMP_NUM_THREADS is set")
          .under(output),
      Row("verbose", "", {show}, plain<&O::verbose>,
          "Say which sources of information were found, and why others were not")
          .under(output),
      Row("report", "", {run, prolog}, plain<&O::report>,
          "Print the node's table to standard error")
          .any_default()
          .under(output),
      Row("quiet", "", {run, prolog}, plain<&O::quiet>, "Print no findings")
          .any_default()
          .under(output),
      Row("dry-run", "", {run}, plain<&O::dry_run>, "Print the node's table and start nothing")
          .user_default()
          .under(output),
      Row("format", "table|json|yaml", {run, prolog}, format,
          "The output format of --dry-run or --report (default: table)")
          .user_default()
          .under(output),
      Row("topology", "SRC", {run}, plain<&O::topology>,
          "With --dry-run, use this machine description instead of the real machine")
          .user_default()
          .under(output),
  });
}();

}  // namespace

std::span<const Option> option_table() { return all_options; }

}  // namespace rankfit
