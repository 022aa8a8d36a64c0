#pragma once

#include <functional>

namespace rankfit::order {

/// Reports how far a part of the work has come, as a fraction of the whole.
class Progress {
 public:
  using Listener = std::function<void(double fraction)>;

  Progress() = default;
  explicit Progress(const Listener& listener) : listener_(listener ? &listener : nullptr) {}

  void report(double done, double all) const {
    if (listener_ != nullptr) (*listener_)(first_ + width_ * done / all);
  }

  /// The `count` parts from `first` on, of `all` equal ones.
  [[nodiscard]] Progress part(double first, double all, double count = 1) const {
    Progress part = *this;
    part.first_ += width_ * first / all;
    part.width_ *= count / all;
    return part;
  }

 private:
  const Listener* listener_ = nullptr;
  double first_ = 0;
  double width_ = 1;
};

}  // namespace rankfit::order
