#include "backends/process/running_job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <rankfit/testing/presets.hpp>

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

namespace fs = std::filesystem;

/// A /proc with the tasks of Slurm job 7, on a machine with four NVIDIA GPUs.
struct FakeNode {
  FakeNode() {
    // The minors are in the reverse of PCI order.
    for (int minor = 3; const Gpu& gpu : machine.gpus()) {
      write(fmt::format("driver/nvidia/gpus/{}/information", to_string(gpu.id)),
            fmt::format("Device Minor: {}\n", minor--));
    }
  }
  FakeNode(const FakeNode&) = delete;
  FakeNode& operator=(const FakeNode&) = delete;
  ~FakeNode() { fs::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    fs::create_directories((root / "proc" / path).parent_path());
    std::ofstream(root / "proc" / path) << text;
  }

  /// It returns the pid, which is above those of real processes.
  int add_task(int rank, const std::string& cpus, std::string variables = "", int step = 0) const {
    const int pid = 5'000'000 + 100 * step + rank;
    std::string stat = fmt::format("{} (a) b) S 1", pid);
    for (int field = 5; field <= 40; ++field) stat += " 2";
    for (const std::string& folder : {fmt::format("{}/", pid), fmt::format("{0}/task/{0}/", pid)}) {
      write(folder + "stat", stat);
      write(folder + "status", "Cpus_allowed_list:\t" + cpus + '\n');
    }
    if (variables.find("SLURM_JOB_ID") == std::string::npos) variables += " SLURM_JOB_ID=7";
    variables += fmt::format(" SLURM_STEP_ID={1} SLURM_LOCALID={0} SLURM_PROCID={0}", rank, step);
    std::ranges::replace(variables, ' ', '\0');
    write(fmt::format("{}/environ", pid), variables);
    return pid;
  }

  void open(int pid, const std::string& file) const {
    const fs::path folder = root / fmt::format("proc/{}/fd", pid);
    fs::create_directories(folder);
    fs::create_symlink(file, folder / "9");
  }

  [[nodiscard]] NodeLayout audit(
      std::optional<int> pid = {}, const std::function<void()>& meanwhile = [] {}) const {
    const auto pause = [&] {
      meanwhile();
      return std::chrono::seconds(1);
    };
    Settings given(Use::show);
    given.set(pid ? Setting{"pid", std::to_string(*pid)} : Setting{"job", "7"});
    return report_first_launch(read_launches({root, pause}, machine, given), machine, {}, "rankfit")
        .layouts.at(0);
  }

  [[nodiscard]] WholeNodeReport audit_whole_node(bool waste = false) const {
    Settings given(Use::show);
    given.set(Setting{"node", "true"});
    given.set(Setting{"waste", waste ? "true" : "false"});
    const auto pause = [] { return std::chrono::seconds(1); };
    return report_whole_node(read_launches({root, pause}, machine, given), machine, {given},
                             "rankfit");
  }

  Topology machine = testing::preset("two-socket");
  fs::path root = fs::temp_directory_path() / fmt::format("rankfit-proc-{}", ::getpid());
};

std::string message_of(const NodeLayout& layout, std::string_view code) {
  const auto finding = std::ranges::find(layout.findings, code, &Finding::code);
  return finding == layout.findings.end() ? "" : finding->message;
}

bool warns_of(const NodeLayout& layout, std::string_view code) {
  return std::ranges::any_of(layout.findings, [&](const Finding& finding) {
    return finding.code == code && finding.severity == Severity::warning;
  });
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(running_jobs, FakeNode)

BOOST_AUTO_TEST_CASE(open_files_tell_which_gpu_a_rank_drives) {
  open(add_task(0, "0-3"), "/dev/nvidia0");
  open(add_task(1, "4-7"), "/dev/nvidia0");
  const NodeLayout layout = audit();
  for (const ShownRank& rank : layout.ranks) {
    BOOST_TEST((rank.process->open_gpus == std::vector{machine.gpus()[3].id}));
    BOOST_TEST(rank.placement.gpus.at(0).ordinal == 3);
  }
  BOOST_TEST(!message_of(layout, "gpu-remote").empty());
  BOOST_TEST(message_of(layout, "gpus-unused")
                 .starts_with("no rank has opened 3 of the job's 4 GPUs: 0000:13:00.0"));
}

BOOST_AUTO_TEST_CASE(a_device_cgroup_renumbers_the_gpus) {
  add_task(0, "0-3", "CUDA_VISIBLE_DEVICES=0 SLURM_STEP_GPUS=2");
  open(add_task(1, "4-7", "CUDA_VISIBLE_DEVICES=0"), "/dev/nvidia2");
  const NodeLayout layout = audit();
  BOOST_TEST((layout.ranks[0].visible.at(0).id == machine.gpus()[2].id));
  BOOST_TEST((layout.ranks[1].visible.at(0).id == machine.gpus()[1].id));
}

BOOST_AUTO_TEST_CASE(one_task_can_show_that_all_are_renumbered) {
  add_task(0, "0-3", "CUDA_VISIBLE_DEVICES=0 SLURM_STEP_GPUS=1,3");
  add_task(1, "4-7", "CUDA_VISIBLE_DEVICES=1 SLURM_STEP_GPUS=1,3");
  const NodeLayout layout = audit();
  BOOST_TEST((layout.ranks[0].visible.at(0).id == machine.gpus()[1].id));
  BOOST_TEST((layout.ranks[1].visible.at(0).id == machine.gpus()[3].id));
}

BOOST_AUTO_TEST_CASE(a_job_without_gpus_is_shown_none) {
  add_task(0, "0-3");
  add_task(1, "4-7");
  const NodeLayout layout = audit();
  BOOST_TEST(layout.gpus == 0);
  for (const Finding& finding : layout.findings)
    BOOST_TEST(finding.code.find("gpu") == std::string::npos, finding.code);
}

BOOST_AUTO_TEST_CASE(launches_on_one_core_or_gpu_are_named) {
  const auto core = [&](int index) { return to_string(machine.cores()[index].cpus); };
  add_task(0, core(0), "CUDA_VISIBLE_DEVICES=0");
  add_task(1, core(1), "CUDA_VISIBLE_DEVICES=1");
  add_task(0, std::to_string(machine.cores()[1].cpus.last()), "CUDA_VISIBLE_DEVICES=2", 1);
  open(add_task(0, core(2), "SLURM_JOB_ID=10", 2), "/dev/nvidia3");
  const WholeNodeReport node = audit_whole_node();
  BOOST_TEST_REQUIRE(node.launches.size() == 3U);
  BOOST_TEST(node.launches[2].first == "Slurm step 10.2");
  const NodeLayout& first = node.launches[0].second.layouts.at(0);
  BOOST_TEST(message_of(first, "launches-share-core").ends_with("with Slurm step 7.1"));
  BOOST_TEST(message_of(first, "launches-share-gpu") ==
             "they share GPU 0000:13:00.0 with Slurm step 10.2");
  BOOST_TEST(first.now.exclusive_ranks == 1);
  BOOST_TEST(!warns_of(node.launches[1].second.layouts.at(0), "launches-share-gpu"));
  BOOST_TEST(!warns_of(node.launches[2].second.layouts.at(0), "launches-share-core"));
  BOOST_TEST(warns_of(audit(), "launches-share-core"));
}

BOOST_AUTO_TEST_CASE(waste_warns_on_request_and_not_for_what_another_step_uses) {
  const auto wastes_gpus = [&](bool asked) {
    return warns_of(audit_whole_node(asked).launches.at(0).second.layouts.at(0), "gpus-unused");
  };
  open(add_task(0, "0-3", "SLURM_JOB_GPUS=0,1 CUDA_VISIBLE_DEVICES=0"), "/dev/nvidia3");
  BOOST_TEST(!wastes_gpus(false));
  BOOST_TEST(wastes_gpus(true));
  open(add_task(0, "4-7", "SLURM_JOB_GPUS=0,1 CUDA_VISIBLE_DEVICES=1", 1), "/dev/nvidia2");
  BOOST_TEST(!wastes_gpus(true));
}

BOOST_AUTO_TEST_CASE(memory_is_counted_by_node_without_files) {
  write(fmt::format("{}/numa_maps", add_task(0, "0-3")),
        "55 prefer (many):1 file=/lib/x mapped=9 N0=90000 kernelpagesize_kB=4\n"
        "66 prefer (many):1 file=/anon_hugepage\\040(deleted) huge anon=20 N1=20 "
        "kernelpagesize_kB=2048\n"
        "77 prefer (many):1 stack anon=3 N0=1 N1=2 kernelpagesize_kB=4\n");
  const NodeLayout layout = audit();
  BOOST_TEST((layout.ranks[0].process->memory_bytes ==
              std::map<int, long long>{{0, 4096}, {1, (40 << 20) + 8192}}));
  BOOST_TEST(layout.ranks[0].memory_policy == "preferred");
  BOOST_TEST(!message_of(layout, "memory-remote").empty());
  BOOST_TEST(!message_of(layout, "pages-remote").empty());
}

BOOST_AUTO_TEST_CASE(what_ends_or_is_closed_or_belongs_to_another_step_is_a_note) {
  add_task(0, "0-3");
  const int ending = add_task(1, "4-7");
  const int other = add_task(0, "8-11", "", 1);
  const NodeLayout layout =
      audit({}, [&] { fs::remove_all(root / fmt::format("proc/{}", ending)); });
  BOOST_TEST(layout.ranks.size() == 1U);
  BOOST_TEST(message_of(layout, "process-ended").starts_with("rank 1 "));
  BOOST_TEST(
      message_of(layout, "other-launch").ends_with(fmt::format("--pid {} audits it", other)));

  fs::remove(root / fmt::format("proc/{}/environ", other));
  const NodeLayout closed = audit(other);
  BOOST_TEST(to_string(closed.ranks.at(0).placement.cpus) == "8-11");
  BOOST_TEST(!message_of(closed, "process-unreadable").empty());
}

BOOST_AUTO_TEST_CASE(a_script_stands_in_for_its_program_that_ends) {
  const int script = add_task(0, "0-3");
  const fs::path program = root / "proc/6000000";
  fs::copy(root / fmt::format("proc/{}", script), program, fs::copy_options::recursive);
  fs::create_symlink("/bin/bash", root / fmt::format("proc/{}/exe", script));
  write("6000000/stat",
        fmt::format("6000000 (date) S {} 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2", script));
  BOOST_TEST(audit().ranks.at(0).process->pid == 6'000'000);
  BOOST_TEST(audit({}, [&] { fs::remove_all(program); }).ranks.at(0).process->pid == script);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
