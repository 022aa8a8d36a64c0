#include "backends/device_source/live/child_devices.hpp"

#include <rankfit/version.h>
#include <sys/wait.h>

#include <cereal/archives/binary.hpp>
#include <cstring>
#include <sstream>

#include "backends/device_source/live/discovery.hpp"
#include "backends/device_source/live/gpu_answer.hpp"
#include "backends/process/helper_programs.hpp"
#include "base/fail.hpp"
#include "base/posix/child_process.hpp"
#include "core/serialization.hpp"

namespace rankfit {
namespace {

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

VisibleGpus ask_driver_in_child(std::optional<Vendor> vendor,
                                const std::function<bool()>& interrupted) {
  ChildRequest request{.program = query_program(),
                       .answer_descriptor = GpuAnswer::descriptor,
                       .interrupted = interrupted};
  request.words.push_back(request.program);
  if (vendor) request.words.push_back(std::to_string(static_cast<int>(*vendor)));
  const ChildOutcome child = run_child(std::move(request));
  std::istringstream bytes(child.answer);
  GpuAnswer answer;
  try {
    cereal::BinaryInputArchive{bytes}(answer);
  } catch (const cereal::Exception&) {
    fail(ErrorKind::device, "the process that asked the GPU driver ended without an answer{}{}",
         WIFSIGNALED(child.status) ? ": " : "",
         WIFSIGNALED(child.status) ? ::strsignal(WTERMSIG(child.status)) : "");
  }
  if (!answer.failure.empty()) throw Error(ErrorKind::device, answer.failure, answer.native_code);
  return std::move(answer.visible);
}

}  // namespace

VisibleGpus discover_gpus_in_child(const MachineFiles& files, std::optional<Vendor> vendor,
                                   const std::function<bool()>& interrupted) {
  const std::optional<VisibleGpus> listed = gpus_from_files(files, vendor);
  if (listed && has_sure_order(*listed, files.environment())) return *listed;
  return ask_driver_in_child(vendor, interrupted);
}

}  // namespace rankfit
