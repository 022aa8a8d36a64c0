#include <rankfit/error.hpp>
#include <rankfit/testing/sources.hpp>

#include "topology/visible_gpus.hpp"

namespace rankfit::testing {

FakeDeviceSource::FakeDeviceSource(const Topology& topology) : answer_(visible_gpus_of(topology)) {}

FakeDeviceSource::FakeDeviceSource(const Topology& topology, const std::vector<GpuId>& visible)
    : answer_(visible_gpus_of(topology, visible)) {}

FakeDeviceSource FakeDeviceSource::failing(std::string message) {
  FakeDeviceSource source{VisibleGpus{}};
  source.failure_ = std::move(message);
  return source;
}

VisibleGpus FakeDeviceSource::visible_gpus() const {
  if (failure_) throw Error(ErrorKind::device, *failure_);
  return answer_;
}

}  // namespace rankfit::testing
