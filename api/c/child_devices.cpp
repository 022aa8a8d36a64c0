#include "api/c/child_devices.hpp"

#include <fcntl.h>
#include <poll.h>
#include <rankfit/version.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cereal/archives/binary.hpp>
#include <csignal>
#include <cstring>
#include <sstream>

#include "api/c/gpu_answer.hpp"
#include "api/machine/discovery.hpp"
#include "backends/process/helper_programs.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/process_environment.hpp"
#include "base/posix/system_failure.hpp"
#include "core/serialization.hpp"

namespace rankfit::c {
namespace {

/// Stands in for a driver, to learn whether discovery would ask one.
class AbsentDriver : public DeviceSource {
 public:
  struct Asked : std::exception {};

  [[nodiscard]] VisibleGpus visible_gpus() const override { throw Asked(); }
};

std::optional<VisibleGpus> gpus_from_files(const MachineFiles& files) {
  try {
    return discover_gpus(files, AbsentDriver(), AbsentDriver(), DeviceDiscovery::files_first);
  } catch (const AbsentDriver::Asked&) {
    return std::nullopt;
  }
}

/// Files give NVIDIA's GPUs in PCI order, but by default CUDA promises only its first ordinal.
bool has_sure_order(const VisibleGpus& visible, const Environment& environment) {
  return visible.gpus.size() < 2 || visible.gpus.front().vendor != Vendor::nvidia ||
         lookup(environment, "CUDA_DEVICE_ORDER") == "PCI_BUS_ID" ||
         lookup(environment, "CUDA_VISIBLE_DEVICES").value_or("").starts_with("GPU-");
}

std::string query_program() {
  constexpr std::string_view name = "rankfit-gpus-" RANKFIT_VERSION_STRING;
  if (auto path = find_helper(name)) return std::move(*path);
  fail(ErrorKind::system, "libexec/rankfit/{} is missing from rankfit's installation", name);
}

/// A running rankfit-gpus. It is started with posix_spawn and not by a plain fork, which would fail
/// to start CUDA if the caller has done so itself.
class GpuQuery {
 public:
  explicit GpuQuery(const std::vector<GpuId>& chosen) {
    std::vector<std::string> words{query_program()};
    if (!chosen.empty()) words.push_back(to_string(chosen.front()));
    const std::vector<char*> arguments = argument_vector(words);
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe for " + words.front());
    answer_ = Descriptor(ends[0]);
    const Descriptor to_parent(ends[1]);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, to_parent.get(), GpuAnswer::descriptor);
    const int code =
        ::posix_spawn(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (code != 0) fail_to("start " + words.front(), code);
  }
  GpuQuery(const GpuQuery&) = delete;
  GpuQuery& operator=(const GpuQuery&) = delete;
  ~GpuQuery() {
    if (pid_ == 0) return;
    ::kill(pid_, SIGKILL);
    wait();
  }

  VisibleGpus answer(const std::function<bool()>& interrupted) {
    std::istringstream bytes(read_to_end(interrupted));
    const int status = wait();
    GpuAnswer answer;
    try {
      cereal::BinaryInputArchive{bytes}(answer);
    } catch (const cereal::Exception&) {
      fail(ErrorKind::device, "the process that asked the GPU driver ended without an answer{}{}",
           WIFSIGNALED(status) ? ": " : "",
           WIFSIGNALED(status) ? ::strsignal(WTERMSIG(status)) : "");
    }
    if (!answer.failure.empty()) throw Error(ErrorKind::device, answer.failure, answer.native_code);
    return std::move(answer.visible);
  }

 private:
  std::string read_to_end(const std::function<bool()>& interrupted) {
    constexpr int milliseconds_between_checks = 100;
    std::string bytes;
    std::array<char, 4096> block{};
    for (;;) {
      if (interrupted && interrupted()) throw Error(ErrorKind::transport, "interrupted", EINTR);
      pollfd pipe{answer_.get(), POLLIN};
      if (::poll(&pipe, 1, milliseconds_between_checks) <= 0) continue;
      const ssize_t got = ::read(answer_.get(), block.data(), block.size());
      if (got == 0) return bytes;
      if (got > 0) bytes.append(block.data(), got);
      if (got < 0 && errno != EINTR) fail_to("read the GPU driver's answer");
    }
  }

  /// The status stays 0 if the program reaps its children itself.
  int wait() {
    int status = 0;
    while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

  pid_t pid_ = 0;
  Descriptor answer_;
};

}  // namespace

VisibleGpus ChildDevices::visible_gpus() const {
  const MachineFiles files("/", process_environment());
  const std::optional<VisibleGpus> listed = gpus_from_files(files);
  const auto is_chosen = [&](const VisibleGpu& gpu) { return gpu.id.pci == chosen_.front().pci; };
  const bool has_right_vendor =
      listed && (chosen_.empty() || std::ranges::any_of(listed->gpus, is_chosen));
  if (has_right_vendor && has_sure_order(*listed, files.environment())) return *listed;
  return GpuQuery(chosen_).answer(interrupted_);
}

}  // namespace rankfit::c
