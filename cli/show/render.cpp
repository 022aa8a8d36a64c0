#include "cli/show/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cli/compare/render.hpp"
#include "cli/output/folding.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/table.hpp"
#include "cli/output/terminal.hpp"
#include "core/audit/finding_set.hpp"
#include "core/audit/remedy.hpp"
#include "formats/documents/report_document.hpp"

namespace rankfit::cli {
namespace {

std::vector<std::string> hosts_of(const JobReport& job, const Finding& finding) {
  const auto is_named = [&](int rank) { return std::ranges::binary_search(finding.ranks, rank); };
  std::vector<std::string> hosts;
  for (const ShownNode& node : job.nodes) {
    if (std::ranges::any_of(node.ranks, is_named)) hosts.push_back(node.host);
  }
  return hosts;
}

std::string findings_with_hosts(const JobReport& job, std::vector<Finding> findings, bool colour) {
  for (Finding& finding : findings) {
    const std::vector<std::string> hosts = hosts_of(job, finding);
    if (!hosts.empty() && hosts.size() < job.nodes.size())
      finding.message += " (" + host_list(hosts) + ")";
  }
  return findings.empty() ? "" : render_findings(findings, colour) + '\n';
}

std::string totals(const JobReport& job, const JobSummary& summary) {
  std::string text =
      fmt::format("{} on {}", counted(summary.ranks, "rank"), counted(job.nodes.size(), "node"));
  if (summary.threads > 0)
    text += ", " + counted(summary.threads,
                           job.layouts.front().ranks.front().process ? "busy thread" : "thread");
  text += summary.gpus > 0 ? ", " + counted(summary.gpus, "GPU") : ", no GPU";
  if (job.job_ranks)
    text += fmt::format(". The job's other nodes have {} more", *job.job_ranks - summary.ranks);
  if (!job.launcher.empty()) text += ". Launcher: " + job.launcher;
  if (!job.mpi_library.empty()) text += ". MPI library: " + job.mpi_library;
  return wrap(text + '.');
}

std::string now_against_best(const JobSummary& summary) {
  std::string text;
  const auto compare = [&](int Score::* measure, int total, std::string_view what,
                           std::string_view can) {
    const int now = summary.now.*measure;
    const int best = summary.best.*measure;
    if (total == 0) return;
    text += fmt::format("{} of {} {}", now, total, what);
    if (best > now) text += fmt::format("; {} {}", best, can);
    text += best == now && now < total ? fmt::format("; no more {}.\n", can) : ".\n";
  };
  compare(&Score::exclusive_ranks, summary.ranks, "ranks have cores of their own", "can");
  compare(&Score::local_ranks, summary.ranks_on_gpu_nodes, "ranks are local to their GPU",
          "can be");
  compare(&Score::busy_gpus, summary.gpus, "GPUs have a rank", "can");
  if (summary.assumed_modulo) {
    text += "Ranks see several GPUs; it is assumed that each takes \"local rank modulo GPUs\".\n";
  }
  return text;
}

/// Broken with backslashes, so that it fits the page and can still be pasted.
std::string pasteable(const std::vector<std::string>& pieces) {
  std::string text;
  std::string line = " ";
  for (const std::string& piece : pieces) {
    if (!trim(line).empty() && line.size() + piece.size() + 3 > page_width) {
      text += std::exchange(line, "   ") + " \\\n";
    }
    line += ' ' + printable(piece);
  }
  return text + line + '\n';
}

std::string advice(const JobReport& job, const JobSummary& summary) {
  const Remedy remedy = remedy_for(job, summary.findings);
  if (remedy.by_ranks.empty()) return has_warning(job) ? "" : "No warnings.\n";
  if (!remedy.line.empty()) {
    const bool prefix_known = knows_launch_line(job.relaunch.launcher) || summary.ranks == 1;
    return fmt::format(
        "\nTo fix this, launch {}as follows, with your program in place of what is after "
        "\"--\":\n{}",
        prefix_known ? "" : "each rank unbound and ", pasteable(remedy.line));
  }
  std::string text = fmt::format(
      "\nTo fix this, launch the ranks {}, with all of the job's GPUs visible, as follows:\n",
      remedy.keeps_cpus ? "bound as now" : "unbound");
  for (const auto& [ranks, flags] : remedy.by_ranks) {
    std::vector<std::string> pieces{shell_word(job.relaunch.rankfit) + " run"};
    pieces.insert(pieces.end(), flags.begin(), flags.end());
    pieces.emplace_back("-- PROGRAM");
    text += rank_list(ranks) + ":\n" + pasteable(pieces);
  }
  return text;
}

}  // namespace

std::string render_footer(const JobReport& job, bool colour) {
  const JobSummary summary = summarise(job);
  return findings_with_hosts(job, summary.findings, colour) + totals(job, summary) +
         now_against_best(summary) + (job.measurement ? render_measurement(*job.measurement) : "") +
         render_exclusion(job.comparison) + advice(job, summary);
}

std::string render_report(const JobReport& job, const Options& options) {
  if (options.format == "svg") return render_picture(job, options.all_nodes);
  if (options.format != "table") return report_document(job, options.format);
  std::string text;
  for (const NodeBlock& block : render_blocks(job, options.all_nodes)) text += block.text + '\n';
  // Launchers give ranks a terminal of their own, wherever the job's output really goes.
  return text + render_footer(job, job.launcher.empty() && wants_colour());
}

std::string render_report(const WholeNodeReport& node, const Options& options) {
  if (options.format != "table") return report_document(node, options.format);
  std::string text;
  std::vector<std::string> faulty;
  for (const auto& [name, job] : node.launches) {
    text += fmt::format("== {} ==\n{}\n", printable(name), render_report(job, options));
    if (has_warning(job)) faulty.push_back(name);
  }
  text += render_findings(node.notes);
  if (node.launches.empty())
    return text + wrap(fmt::format("{} runs no job that this user can see; root sees them all.",
                                   node.host));
  return text + wrap(fmt::format("{} runs {} {}; {}.", node.host, node.launches.size(),
                                 node.launches.size() == 1 ? "launch" : "launches",
                                 faulty.empty() ? "none has a warning"
                                                : "there are warnings for " + abridged(faulty)));
}

}  // namespace rankfit::cli
