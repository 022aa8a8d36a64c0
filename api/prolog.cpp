#include "api/prolog.hpp"

#include <unistd.h>

#include <rankfit/collectives.hpp>

#include "backends/communicator/socket/node_ranks.hpp"
#include "backends/process/affinity.hpp"
#include "backends/process/site_log.hpp"
#include "base/fail.hpp"
#include "core/launch/prolog.hpp"
#include "core/launch/slurm.hpp"
#include "formats/launchers/prolog_lines.hpp"
#include "formats/launchers/prolog_log.hpp"

namespace rankfit::api {
namespace {

class TaskProlog {
 public:
  TaskProlog(int task, const StartedProcess& process, PrologMode usual)
      : task_(task), process_(process) {
    given_.set({"timeout", "5", Origin::built_in, "the prolog"});
    given_.set({"prolog", std::string(to_string(usual)), Origin::built_in, "the prolog"});
    settings_ = given_;
  }

  Prolog run() {
    const bool is_first = slurm::is_first_task_of_node(process_.inherited);
    if (!is_first && why_step_is_left_alone(process_.inherited, PrologMode::full)) return {};
    try {
      read_settings();
      if (const auto why = why_step_is_left_alone(process_.inherited, settings_->prolog_mode)) {
        return is_first ? leave_alone(*why) : Prolog();
      }
      return act();
    } catch (const Error& error) {
      // Transport and system errors may hit only this task, so it reports them. All tasks share
      // other errors, and the first reports those.
      const bool is_own = error.kind() == ErrorKind::transport || error.kind() == ErrorKind::system;
      if (is_first) log(describe_inaction(error.what()));
      const bool may_print = (settings_->prolog_mode == PrologMode::full || user_wants_report()) &&
                             !why_step_is_left_alone(process_.inherited, PrologMode::full);
      if (!may_print || (!is_own && !is_first)) return {};
      return {.message =
                  fmt::format("warning: starting unplaced on {}: {}", process_.host, error.what())};
    }
  }

 private:
  /// Ends this process if a driver or a file system hangs. The script then lets the task start.
  void limit_time() const { ::alarm(2 * settings_->timeout_seconds.value_or(0) + 5); }

  void read_settings() {
    limit_time();
    // A mistake in the user's options must not lose the site's mode and log.
    StartedProcess of_site = process_;
    of_site.inherited.erase("RANKFIT_OPTIONS");
    DefaultSources sources = read_defaults_of_rank(of_site);
    user_ = sources.owner.user;
    const auto take = [&] {
      defaults_ =
          sources.for_node({process_.host, [&] { return from_files_.get().topology(); }}, given_);
      settings_ = given_.with(defaults_);
    };
    take();
    sources.user = read_user_options(process_.inherited);
    take();
    limit_time();
  }

  [[nodiscard]] std::string line_for(std::string_view outcome) const {
    return prolog_log_line(process_, user_, settings_->prolog_mode, outcome);
  }

  void log(std::string_view outcome) const { write_site_log(settings_->log, line_for(outcome)); }

  /// Reads the user's options alone, as the site's file may be what has failed.
  [[nodiscard]] bool user_wants_report() const try {
    const DefaultSources own{.user = read_user_options(process_.inherited)};
    return given_.with(own.for_node({}, given_))->report;
  } catch (const Error&) {
    return false;
  }

  /// Outside the full mode, only the user can ask for output.
  [[nodiscard]] bool reports() const {
    return settings_->prolog_mode == PrologMode::full ? settings_->report : user_wants_report();
  }

  [[nodiscard]] Prolog leave_alone(std::string_view why) const {
    log(describe_inaction(why));
    const bool explains = reports() && slurm::is_ordinary_step(process_.inherited) &&
                          !is_switched_off(process_.inherited);
    return {.message = explains ? fmt::format("the step is left alone, as {}", why) : ""};
  }

  Prolog act() {
    const NodeRanks ranks = connect_node_ranks(process_.launcher(), *settings_);
    if (settings_->prolog_mode == PrologMode::full) return place_fully(ranks);
    RankSources& sources = from_files_.get();
    sources.stay_beside(process_.bound_memory);
    const Trade trade = decide_trade(*ranks.communicator, sources, settings_);
    std::string outcome = describe_trade(trade);
    if (settings_->prolog_mode == PrologMode::safe) {
      move_task(*ranks.communicator, trade);
    } else {
      outcome += ' ' + try_fully(ranks, trade);
    }
    if (ranks.local.rank != 0) return {};
    log(outcome);
    return {.message = reports() ? line_for(outcome) : ""};
  }

  /// If one task cannot move, none does, or two would share its cores.
  void move_task(Communicator& tasks, const Trade& trade) const {
    if (trade.after == trade.before) return;
    try {
      agree(tasks, [&] { set_thread_affinity(task_, trade.after.at(tasks.rank())); });
    } catch (const Error&) {
      set_thread_affinity(task_, trade.before.at(tasks.rank()));
      throw;
    }
  }

  std::string try_fully(const NodeRanks& ranks, const Trade& before) try {
    return describe_run(decide_run(ranks, process_, from_files_.get(), given_, defaults_), before);
  } catch (const Error& error) {
    return describe_inaction(error.what());
  }

  Prolog place_fully(const NodeRanks& ranks) {
    OwnSources own(process_, {given_});
    RankSources& sources = own.get();
    agree(*ranks.communicator, [&] { require_confinement(sources, process_.inherited); });
    const CpuSet held = sources.process().cpus;
    const Trade before = decide_trade(
        *ranks.communicator, settings_->placement.gpus_per_rank == 0 ? from_files_.get() : sources,
        settings_);
    RunDecision decision = decide_run(ranks, process_, sources, given_, defaults_);
    record_process(decision.environment, {process_.host, task_, ranks.launcher.job});
    record_for_undoing(decision.environment, task_, held, process_.inherited);
    std::string exports = prolog_exports(decision.environment);
    if (!decision.settings->keep_cpus)
      set_thread_affinity(task_, decision.plan.ranks.at(decision.own).cpus);
    if (decision.reports) log(describe_run(decision, before));
    return {std::move(exports), std::move(decision)};
  }

  int task_;
  const StartedProcess& process_;
  Settings given_{Use::prolog};
  Settings settings_{Use::prolog};
  Defaults defaults_;
  std::string user_ = slurm::job_owner(process_.inherited).user;
  OwnSources from_files_{process_, {Settings(Use::prolog), GpuQuery::files_only}};
};

}  // namespace

Prolog prolog(PrologMode usual) {
  const StartedProcess process = this_process();
  const std::optional<int> task = slurm::task_pid(process.inherited);
  if (!task) refuse("SLURM_TASK_PID is not set; this command is for Slurm's task prolog");
  return TaskProlog(*task, process, usual).run();
}

}  // namespace rankfit::api
