#pragma once

// What all handles of the C interface share: no exception leaves a call, and no getter allocates.

#include <rankfit/core.h>

#include <array>
#include <functional>
#include <new>
#include <rankfit/communicator.hpp>
#include <string>
#include <vector>

namespace rankfit::c {

struct Handle {
  bool made = false;  ///< false if the call that made it failed
  int status = RANKFIT_SUCCESS;
  std::array<char, 2 * CollectiveError::longest_message> error{};
};

/// Runs `work`, and records in `handle`, which may be null, how it ended.
template <class Work>
int status_of(Handle* handle, Work&& work) noexcept {
  const auto finish = [&](int status, std::string_view message) {
    if (handle == nullptr) return status;
    handle->error[message.copy(handle->error.data(), handle->error.size() - 1)] = '\0';
    return handle->status = status;
  };
  try {
    work();
    return finish(RANKFIT_SUCCESS, "");
  } catch (const Error& error) {
    return finish(static_cast<int>(error.kind()), error.what());
  } catch (const std::exception& error) {
    return finish(RANKFIT_ERROR_OTHER, error.what());
  } catch (...) {
    return finish(RANKFIT_ERROR_OTHER, "an unknown exception");
  }
}

/// Fails if the caller has nowhere to put a result, or if no handle could be allocated there.
template <class Result>
void require_room(Result* const* result) {
  if (result == nullptr) throw Error(ErrorKind::input, "the argument for the result is null");
  if (*result == nullptr) throw std::bad_alloc();
}

/// Sets `*result` to a new handle with what `make` returns, or with why it failed. `make` runs even
/// without room for that, so a collective can call require_room() where all ranks fail together.
template <class Result, class Make>
int make_collectively(Result** result, Make&& make) noexcept {
  if (result != nullptr) *result = new (std::nothrow) Result;
  return status_of(result != nullptr ? *result : nullptr, [&] {
    Result value = make();
    require_room(result);
    value.made = true;
    **result = std::move(value);
  });
}

/// The same where no other rank waits.
template <class Result, class Make>
int make_handle(Result** result, Make&& make) noexcept {
  return make_collectively(result, [&] {
    require_room(result);
    return make();
  });
}

/// The handle that a call is to work on.
template <class Result>
Result& usable(Result* handle, std::string_view noun) {
  if (handle != nullptr && handle->made) return *handle;
  throw Error(ErrorKind::input, "there is no " + std::string(noun));
}

/// The handle that a getter is to read. A null one reads as one that failed.
template <class Result>
const Result& or_empty(const Result* handle) {
  static const Result empty;
  return handle != nullptr ? *handle : empty;
}

inline const char* message_of(const Handle* handle, const char* if_null) {
  return handle != nullptr ? handle->error.data() : if_null;
}

/// Text that is rendered when it is first asked for, and then kept in that member of the handle.
template <class Result, class Render>
const char* cached_text(Result* handle, std::string Result::* text, Render&& render) noexcept {
  if (handle == nullptr || !handle->made) return "";
  if ((handle->*text).empty()) status_of(nullptr, [&] { handle->*text = render(*handle); });
  return (handle->*text).c_str();
}

/// A C array. It may be null only if it is empty.
template <class Item>
std::vector<Item> copy_of(const Item* items, int count, std::string_view name) {
  if (count >= 0 && (items != nullptr || count == 0)) return {items, items + count};
  throw Error(ErrorKind::input, std::string(name) + " is null, or its count is negative");
}

template <class Item>
int count_of(const std::vector<Item>& items) {
  return static_cast<int>(items.size());
}

template <class Item, class Field = std::identity>
int number_at(const std::vector<Item>& items, int index, Field field = {}) {
  return index >= 0 && index < count_of(items) ? std::invoke(field, items[index]) : -1;
}

/// The names of enumerators are literals, so they end in a null character as strings do.
template <class Item, class Field = std::identity>
const char* text_at(const std::vector<Item>& items, int index, Field field = {}) {
  if (index < 0 || index >= count_of(items)) return "";
  const auto& value = std::invoke(field, items[index]);
  if constexpr (std::is_enum_v<std::remove_cvref_t<decltype(value)>>) {
    return to_string(value).data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  } else {
    return value.c_str();
  }
}

}  // namespace rankfit::c
