#pragma once

#include <rankfit/core.h>

#include <functional>
#include <memory>
#include <rankfit/communicator.hpp>

namespace rankfit::c {

/// A Communicator on a copy of the caller's struct. One that is null or incomplete is an Error of
/// kind preflight. `interrupted` may be empty.
std::unique_ptr<Communicator> callback_communicator(const rankfit_communicator* callbacks,
                                                    const std::function<bool()>& interrupted);

}  // namespace rankfit::c
