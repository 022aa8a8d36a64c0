#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "core/audit/finding_table.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

std::string severity_cell(const FindingKind& kind) {
  if (kind.warns_in.has(Stage::applied) || kind.warns_in.has(Stage::examined)) return "warning";
  std::string stages;
  if (kind.warns_in.has(Stage::planned)) add_item(stages, ", ", "plan");
  if (kind.warns_in.has(Stage::picked)) add_item(stages, ", ", "pick");
  if (kind.warns_in.has(Stage::observed)) add_item(stages, ", ", "audit");
  return stages.empty() ? "note" : "warning in " + stages;
}

const std::map<Advice, std::string> words_of_advice{
    {Advice::rank_for_each_gpu, "ranks"},
    {Advice::rank_for_each_core, "ranks"},
    {Advice::gpus_per_rank, "--gpus-per-rank"},
    {Advice::cores_per_rank, "--cores-per-rank"},
    {Advice::cpu_policy, "--cpus all"},
    {Advice::equal_cores, "--cores-per-rank equal"},
    {Advice::local_memory, "--mem local"},
    {Advice::set_ucx, "--set ucx"},
    {Advice::set_ofi, "--set ofi"},
    {Advice::spread_threads, "OMP_PROC_BIND=spread"},
    {Advice::thread_count, "--omp-threads cores"}};

}  // namespace

BOOST_AUTO_TEST_SUITE(findings)

BOOST_AUTO_TEST_CASE(the_manual_has_each_code_with_its_severity_and_advice) {
  const std::string page =
      read_text_file(fmt::format("{}/docs/findings.md", std::getenv("RANKFIT_SOURCE")));
  std::map<std::string_view, std::vector<std::string_view>> rows;
  for (const std::string_view line : split(page, '\n')) {
    if (!line.starts_with("| `")) continue;
    const std::vector<std::string_view> cells = split(line, '|');
    BOOST_TEST(rows.emplace(cells.at(1).substr(1, cells[1].size() - 2), cells).second, line);
  }
  BOOST_TEST(rows.size() == finding_table.size());
  for (const FindingKind& kind : finding_table) {
    BOOST_TEST_INFO_SCOPE(kind.code);
    BOOST_TEST_REQUIRE(rows.contains(kind.code));
    const std::vector<std::string_view>& cells = rows.at(kind.code);
    BOOST_TEST(cells.at(2) == severity_cell(kind));
    for (const auto& [advice, words] : words_of_advice) {
      if ((kind.in_plan | kind.in_pick | kind.in_audit).has(advice))
        BOOST_TEST(mentions(std::string(cells.at(4)), words));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
