#pragma once

#include <sys/resource.h>

#include <algorithm>

namespace rankfit {

/// Raises the soft limit on open descriptors while it lives, as far as the hard limit allows.
class RaisedDescriptorLimit {
 public:
  explicit RaisedDescriptorLimit(rlim_t more) {
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
    before_ = limit.rlim_cur;
    raised_ = limit.rlim_cur = std::min(limit.rlim_max, before_ + more);
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
  RaisedDescriptorLimit(const RaisedDescriptorLimit&) = delete;
  RaisedDescriptorLimit& operator=(const RaisedDescriptorLimit&) = delete;

  /// A limit that the program has set in the meantime stays.
  ~RaisedDescriptorLimit() {
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur != raised_) return;
    limit.rlim_cur = before_;
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }

 private:
  rlim_t before_ = 0;
  rlim_t raised_ = 0;
};

}  // namespace rankfit
