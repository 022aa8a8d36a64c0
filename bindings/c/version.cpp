#include <rankfit/core.h>

#include <rankfit/error.hpp>

static_assert(RANKFIT_ERROR_OTHER == static_cast<int>(rankfit::ErrorKind::other) &&
              RANKFIT_ERROR_TRANSPORT == static_cast<int>(rankfit::ErrorKind::transport));

const char* rankfit_version() { return RANKFIT_VERSION_STRING; }

const char* rankfit_error_kind(int status) {
  if (status < RANKFIT_ERROR_OTHER || status > RANKFIT_ERROR_TRANSPORT) return "";
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals
  return to_string(static_cast<rankfit::ErrorKind>(status)).data();
}
