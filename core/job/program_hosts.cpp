#include "core/job/program_hosts.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>

#include "core/job/spread.hpp"

namespace rankfit {
namespace {

/// What the ranks of one host ask for together.
struct HostUse {
  std::int64_t ranks = 0;
  std::int64_t counted_cores = 0;
  std::int64_t flexible = 0;  ///< ranks that name no number of cores
  std::int64_t gpus = 0;
  std::int64_t unserved = 0;  ///< ranks that want more GPUs than it has

  [[nodiscard]] std::int64_t cores() const { return counted_cores + flexible; }
};

/// Less is better, field by field.
struct Strain {
  std::int64_t past_slots = 0;
  std::int64_t threads_short = 0;
  std::int64_t unserved = 0;
  std::int64_t cores_short = 0;
  std::int64_t gpu_sharing = 0;          ///< pairs of ranks on one GPU
  std::int64_t minus_share = INT64_MIN;  ///< the smallest that flexible ranks can have

  bool operator==(const Strain&) const = default;
  auto operator<=>(const Strain&) const = default;
};

class ProgramDivider {
 public:
  ProgramDivider(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                 std::span<const Demand> programs, const PlanOptions& options)
      : hosts_(hosts),
        rooms_(rooms),
        programs_(programs),
        options_(options),
        order_(programs.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](int program) {
      const RankRequest& request = programs[program].request;
      return std::pair(cores_of(request), static_cast<unsigned>(request.gpus));
    });
  }

  [[nodiscard]] RankCounts divide() const {
    RankCounts best = in_blocks();
    const auto differs = [&](const Demand& program) {
      return program.request != programs_.front().request;
    };
    if (hosts_.size() == 1 || !options_.map_by.empty() || std::ranges::none_of(programs_, differs))
      return best;
    const auto consider = [&](RankCounts counts) {
      if (strain_of(counts) < strain_of(best)) best = std::move(counts);
    };
    consider(spread());
    // Packing is for ranks that spreading cannot fit, or leaves on more crowded GPUs than need be.
    Strain strain = strain_of(best);
    strain.gpu_sharing = 0;
    strain.minus_share = Strain().minus_share;
    const std::int64_t crowd = most_on_a_gpu(best);
    const std::int64_t least = least_on_a_gpu();
    for (const std::int64_t limit : {least, least + 1, std::int64_t{INT32_MAX}}) {
      if (strain == Strain() && limit >= crowd) break;
      if (std::optional<RankCounts> counts = packed(limit)) {
        consider(std::move(*counts));
        break;
      }
    }
    return best;
  }

 private:
  /// 0 for a flexible rank.
  static int cores_of(const RankRequest& request) { return std::max(0, request.cores.value_or(0)); }

  [[nodiscard]] HostUse with(HostUse use, std::size_t host, int program, std::int64_t ranks) const {
    const RankRequest& request = programs_[program].request;
    const int gpus = request.gpus == all_devices ? std::max(1, rooms_[host].gpus) : request.gpus;
    use.ranks += ranks;
    use.counted_cores += ranks * cores_of(request);
    if (cores_of(request) == 0) use.flexible += ranks;
    if (gpus <= rooms_[host].gpus) {
      use.gpus += ranks * gpus;
    } else if (gpus <= most_gpus_) {
      use.unserved += ranks;
    }
    return use;
  }

  [[nodiscard]] HostUse use_of(const RankCounts& counts, std::size_t host) const {
    HostUse use;
    for (const int program : order_) use = with(use, host, program, counts[program][host]);
    return use;
  }

  [[nodiscard]] Strain strain_of(const HostUse& use, std::size_t host) const {
    const NodeRoom& room = rooms_[host];
    const auto excess = [](std::int64_t wanted, std::int64_t had) {
      return std::max<std::int64_t>(0, wanted - had);
    };
    const std::int64_t threads = room.with_own_threads / room.with_own_cores;
    const std::int64_t load = room.gpus > 0 ? use.gpus / room.gpus : 0;
    Strain strain{excess(use.ranks, slot_limit(hosts_[host], false)),
                  excess(use.counted_cores * threads + use.flexible, room.with_own_threads),
                  use.unserved, excess(use.cores(), room.with_own_cores),
                  load * use.gpus - room.gpus * load * (load + 1) / 2};
    if (use.flexible > 0)
      strain.minus_share = -excess(room.with_own_cores, use.counted_cores) / use.flexible;
    return strain;
  }

  [[nodiscard]] Strain strain_of(const RankCounts& counts) const {
    Strain total;
    for (std::size_t host = 0; host < hosts_.size(); ++host) {
      const Strain strain = strain_of(use_of(counts, host), host);
      total = {
          total.past_slots + strain.past_slots,   total.threads_short + strain.threads_short,
          total.unserved + strain.unserved,       total.cores_short + strain.cores_short,
          total.gpu_sharing + strain.gpu_sharing, std::max(total.minus_share, strain.minus_share)};
    }
    return total;
  }

  [[nodiscard]] std::int64_t most_on_a_gpu(const RankCounts& counts) const {
    std::int64_t most = 0;
    for (std::size_t host = 0; host < hosts_.size(); ++host) {
      const int gpus = rooms_[host].gpus;
      if (gpus > 0) most = std::max(most, (use_of(counts, host).gpus + gpus - 1) / gpus);
    }
    return most;
  }

  [[nodiscard]] std::int64_t least_on_a_gpu() const {
    std::int64_t wanted = 0;
    std::int64_t gpus = 0;
    for (const Demand& program : programs_)
      wanted += std::int64_t{program.ranks} * std::abs(program.request.gpus);
    for (const NodeRoom& room : rooms_) gpus += room.gpus;
    return gpus > 0 ? (wanted + gpus - 1) / gpus : 0;
  }

  [[nodiscard]] RankCounts in_blocks() const {
    int total = 0;
    for (const Demand& program : programs_) total += program.ranks;
    std::vector<int> blocks = spread_evenly(hosts_, rooms_, total, options_);
    RankCounts counts;
    for (const Demand& program : programs_) {
      std::vector<int>& own = counts.emplace_back();
      for (int left = program.ranks; int& block : blocks) {
        own.push_back(std::min(block, left));
        block -= own.back();
        left -= own.back();
      }
    }
    return counts;
  }

  /// The largest ranks first, each onto the host where it fits and has the most to itself.
  [[nodiscard]] RankCounts spread() const {
    RankCounts counts(programs_.size(), std::vector<int>(hosts_.size(), 0));
    std::vector<HostUse> uses(hosts_.size());
    for (const int program : order_) {
      using Entry = std::tuple<std::array<std::int64_t, 4>, double, double, std::size_t>;
      std::priority_queue<Entry, std::vector<Entry>, std::greater<>> emptiest;
      const auto offer = [&](std::size_t host) {
        const HostUse& now = uses[host];
        if (now.ranks >= slot_limit(hosts_[host], options_.oversubscribe)) return;
        const HostUse then = with(now, host, program, 1);
        const Strain strain = strain_of(then, host);
        const auto cores = static_cast<double>(rooms_[host].with_own_cores);
        const double minus_free = (static_cast<double>(now.counted_cores) - cores) /
                                  static_cast<double>(now.flexible + 1);
        emptiest.emplace(
            std::array{strain.past_slots, strain.threads_short, then.unserved - now.unserved,
                       strain.cores_short},
            then.gpus > now.gpus ? static_cast<double>(then.gpus - 1) / rooms_[host].gpus : 0.0,
            minus_free, host);
      };
      for (std::size_t host = 0; host < hosts_.size(); ++host) offer(host);
      for (int left = programs_[program].ranks; left > 0; --left) {
        const std::size_t host = std::get<3>(emptiest.top());
        emptiest.pop();
        ++counts[program][host];
        uses[host] = with(uses[host], host, program, 1);
        offer(host);
      }
    }
    return counts;
  }

  /// The most of `left` ranks that the host can add to `use`, with cores of their own.
  [[nodiscard]] int most_that_fit(const HostUse& use, std::size_t host, int program, int left,
                                  std::int64_t gpu_limit) const {
    const HostUse one = with({}, host, program, 1);
    if (one.unserved > 0) return 0;
    std::int64_t most = std::min({std::int64_t{left}, slot_limit(hosts_[host], false) - use.ranks,
                                  (rooms_[host].with_own_cores - use.cores()) / one.cores()});
    if (one.gpus > 0) most = std::min(most, (gpu_limit * rooms_[host].gpus - use.gpus) / one.gpus);
    return static_cast<int>(most);
  }

  /// Bin packing, by a search that fills each host in turn with the largest ranks first, and backs
  /// up for a fixed number of steps. At most `gpu_limit` ranks are on a GPU.
  [[nodiscard]] std::optional<RankCounts> packed(std::int64_t gpu_limit) const {
    const std::size_t kinds = order_.size();
    std::vector<std::int64_t> cores_from(hosts_.size() + 1, 0);
    for (std::size_t host = hosts_.size(); host-- > 0;)
      cores_from[host] = cores_from[host + 1] + rooms_[host].with_own_cores;
    RankCounts counts(kinds, std::vector<int>(hosts_.size(), 0));
    std::vector<int> left;
    for (const Demand& program : programs_) left.push_back(program.ranks);
    std::set<std::pair<std::size_t, std::vector<int>>> tried;  // a host, and the ranks left for it
    const auto is_hopeless = [&](std::size_t host) {
      std::int64_t cores = 0;
      for (const int program : order_)
        cores += std::int64_t{left[program]} * std::max(1, cores_of(programs_[program].request));
      return cores > cores_from[host] || !tried.emplace(host, left).second;
    };
    // Step s chooses the ranks of program order_[s % kinds] on host s / kinds.
    std::size_t step = 0;
    for (auto steps_left = 400'000 + std::ssize(hosts_) * std::ssize(order_); steps_left > 0;
         --steps_left) {
      const std::size_t host = step / kinds;
      if (std::ranges::max(left) == 0) return counts;
      if (step % kinds != 0 || !is_hopeless(host)) {
        const int program = order_[step++ % kinds];
        left[program] -= counts[program][host] =
            most_that_fit(use_of(counts, host), host, program, left[program], gpu_limit);
        continue;
      }
      // Takes back one rank. Fewer of a host's last program than fit are never better.
      for (bool took_one = false; !took_one;) {
        if (step-- == 0) return std::nullopt;
        const int program = order_[step % kinds];
        int& count = counts[program][step / kinds];
        took_one = count > 0 && step % kinds + 1 < kinds;
        const int returned = took_one ? 1 : count;
        count -= returned;
        left[program] += returned;
      }
      ++step;
    }
    return std::nullopt;
  }

  std::span<const Host> hosts_;
  std::span<const NodeRoom> rooms_;
  std::span<const Demand> programs_;
  const PlanOptions& options_;
  std::vector<int> order_;  // the programs, from the largest ranks down
  int most_gpus_ = std::ranges::max(rooms_, {}, &NodeRoom::gpus).gpus;
};

}  // namespace

RankCounts divide_programs(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                           std::span<const Demand> programs, const PlanOptions& options) {
  return ProgramDivider(hosts, rooms, programs, options).divide();
}

}  // namespace rankfit
