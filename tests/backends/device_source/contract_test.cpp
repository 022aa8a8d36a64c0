// What every DeviceSource promises, on a machine with the same three GPUs.

#include <boost/mpl/list.hpp>
#include <rankfit/testing/sources.hpp>
#include <set>

#include "tests/backends/device_source/fixtures.hpp"

namespace rankfit::tests {
namespace {

constexpr std::array three_gpus{"0000:0a:00.0", "0000:c1:00.0", "0001:0a:00.0"};
constexpr const char* all_three = "0000:0a:00.0,0000:c1:00.0,0001:0a:00.0";

/// The indexes of the GPUs that the process is shown; without a value, nothing hides any.
using Shown = std::optional<std::vector<int>>;

Environment showing(const char* variable, const Shown& shown) {
  Environment variables{{"STAND_IN_GPUS", all_three}};
  if (!shown) return variables;
  variables[variable] = shown->empty() ? "-1" : "";
  for (const int index : *shown) {
    variables[variable] += (variables[variable].empty() ? "" : ",") + std::to_string(index);
  }
  return variables;
}

struct Fake {
  static constexpr Vendor vendor = Vendor::nvidia;
  static VisibleGpus ask(const Shown& shown) {
    MachineFacts facts{.cpus = {0}};
    for (const char* id : three_gpus) facts.gpus.push_back({GpuId::parse(id)});
    std::vector<GpuId> ids;
    for (const int index : shown.value_or(std::vector{0, 1, 2}))
      ids.push_back(facts.gpus[index].id);
    return testing::FakeDeviceSource(Topology(facts), ids).visible_gpus();
  }
  static void break_down() {
    std::ignore = testing::FakeDeviceSource::failing("999").visible_gpus();
  }
};

struct Cuda {
  static constexpr Vendor vendor = Vendor::nvidia;
  static VisibleGpus ask(const Shown& shown) {
    return ask_cuda(showing("CUDA_VISIBLE_DEVICES", shown));
  }
  static void break_down() { ask_cuda({{"STAND_IN_FAILURE", "999"}}); }
};

struct Hip {
  static constexpr Vendor vendor = Vendor::amd;
  static VisibleGpus ask(const Shown& shown) {
    return ask_hip(showing("ROCR_VISIBLE_DEVICES", shown));
  }
  static void break_down() { ask_hip({{"STAND_IN_FAILURE", "999"}}); }
};

template <Vendor made_by, DeviceDiscovery how>
struct Discovered {
  static constexpr Vendor vendor = made_by;
  static VisibleGpus ask(const Shown& shown) {
    GpuFiles files;
    for (int minor = 2; const char* address : three_gpus) {
      if (vendor == Vendor::nvidia) files.add_nvidia(address, minor);
      if (vendor == Vendor::amd) files.add_amd(address);
      if (vendor == Vendor::intel) files.add_intel(address, 128 + minor, 1);
      --minor;
    }
    constexpr std::array names{"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"};
    Environment variables = showing(names.at(static_cast<std::size_t>(vendor)), shown);
    variables["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID";
    return files.discover(variables, how);
  }
  static void break_down() {
    const GpuFiles files;
    files.root.write("dev/nvidiactl", "");
    std::ignore = files.discover({{"STAND_IN_FAILURE", "999"}}, how);
  }
};

using Sources =
    boost::mpl::list<Fake, Cuda, Hip, Discovered<Vendor::nvidia, DeviceDiscovery::files_first>,
                     Discovered<Vendor::amd, DeviceDiscovery::files_first>,
                     Discovered<Vendor::intel, DeviceDiscovery::files_first>,
                     Discovered<Vendor::nvidia, DeviceDiscovery::driver>,
                     Discovered<Vendor::amd, DeviceDiscovery::driver>>;

}  // namespace

BOOST_AUTO_TEST_SUITE(contract)

BOOST_AUTO_TEST_CASE_TEMPLATE(shows_every_gpu_under_a_name_of_its_own, Source, Sources) {
  const VisibleGpus answer = Source::ask(std::nullopt);
  BOOST_TEST((answer.state == DriverState::ready));
  BOOST_TEST(ids_of(answer) == all_three);
  BOOST_TEST(answer.denied.empty());
  std::set<std::string> names;
  for (const VisibleGpu& gpu : answer.gpus) {
    BOOST_TEST((gpu.vendor == Source::vendor));
    names.insert(gpu.uuid + gpu.runtime_index);
  }
  names.erase("");
  BOOST_TEST(names.size() == 3U);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_gpu_keeps_its_names_whatever_its_ordinal, Source, Sources) {
  const VisibleGpu among_all = Source::ask(std::nullopt).gpus.at(2);
  const VisibleGpus alone = Source::ask(std::vector{2});
  BOOST_REQUIRE(ids_of(alone) == three_gpus[2]);
  BOOST_TEST(alone.gpus[0].uuid == among_all.uuid);
  BOOST_TEST(alone.gpus[0].runtime_index == among_all.runtime_index);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(lists_gpus_by_ordinal, Source, Sources) {
  const bool reorders = Source::vendor != Vendor::intel;
  BOOST_TEST(ids_of(Source::ask(std::vector{2, 0})) ==
             (reorders ? "0001:0a:00.0,0000:0a:00.0" : "0000:0a:00.0,0001:0a:00.0"));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(seeing_none_is_an_answer, Source, Sources) {
  const VisibleGpus answer = Source::ask(std::vector<int>{});
  BOOST_TEST((answer.state == DriverState::no_device));
  BOOST_TEST(answer.gpus.empty());
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_failing_driver_is_an_error, Source, Sources) {
  BOOST_TEST(fails_with(ErrorKind::device, "999", Source::break_down));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
