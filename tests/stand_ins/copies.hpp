#pragma once

// The copies of the stand-in drivers, which take time and move nothing. Each of
// these variables has an entry for each of STAND_IN_GPUS:
//   STAND_IN_NEAR_CPUS  such as "0-7,8-15": a copy takes three times as long if its pinned memory
//   was
//                       allocated on another CPU, as if that were on the far socket
//   STAND_IN_STATES     "slow" for a link at a quarter of its rate, "full" for a GPU whose memory
//   is
//                       taken, "busy" for one that admits no further process

#include <sched.h>

#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "tests/stand_ins/stand_in.hpp"

namespace rankfit::stand_in {

class Copies {
 public:
  static int use(const Device& device) {
    constexpr int unavailable = 46;
    current_address = device.address;
    return entry("STAND_IN_STATES") == "busy" ? unavailable : success;
  }

  static int get_memory(std::size_t* free, std::size_t* total) {
    *total = std::size_t{80} << 30;
    *free = entry("STAND_IN_STATES") == "full" ? 1 << 20 : *total;
    return success;
  }

  int allocate_on_host(void** address, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    *address = std::malloc(bytes);
    cpu_of_[*address] = ::sched_getcpu();
    return success;
  }

  int copy(const void* on_host, std::size_t bytes) {
    double bytes_a_second = entry("STAND_IN_STATES") == "slow" ? 1.5e9 : 6e9;
    const auto near = split(entry("STAND_IN_NEAR_CPUS"), '-');
    const int cpu = cpu_of(on_host);
    if (!near.front().empty() &&
        (cpu < parse_integer(near.front()) || cpu > parse_integer(near.back())))
      bytes_a_second /= 3;
    std::this_thread::sleep_for(
        std::chrono::duration<double>(static_cast<double>(bytes) / bytes_a_second));
    return success;
  }

 private:
  /// That of the calling thread's GPU.
  static std::string_view entry(const char* variable) {
    const char* const list = std::getenv(variable);
    const auto entries = split(list != nullptr ? list : "", ',');
    const std::vector<Device> devices = machine();
    const auto index =
        std::ranges::find(devices, current_address, &Device::address) - devices.begin();
    return index < std::ssize(entries) ? entries[index] : "";
  }

  int cpu_of(const void* on_host) {
    const std::lock_guard lock(mutex_);
    return cpu_of_.at(on_host);
  }

  static inline thread_local std::string current_address;
  std::mutex mutex_;
  std::map<const void*, int> cpu_of_;
};

inline Copies copies;

}  // namespace rankfit::stand_in
