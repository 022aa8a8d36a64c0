#include <rankfit/placement.hpp>

namespace rankfit {

std::string_view to_string(Severity severity) {
  return severity == Severity::warning ? "warning" : "note";
}

}  // namespace rankfit
