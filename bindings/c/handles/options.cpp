#include "bindings/c/options.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/spelling.hpp"

using namespace rankfit;
using namespace rankfit::c;

int rankfit_options_create(rankfit_options** options) {
  return make_handle(options, [] { return RankfitOptions(); });
}

int rankfit_options_create_for_order(rankfit_options** options) {
  return make_handle(options, [] { return RankfitOptions{.call = {Settings(Use::order)}}; });
}

int rankfit_options_set(rankfit_options* options, const char* name, const char* value) {
  // Settings after a failure are still taken, since they may say how to reach the other ranks.
  const bool has_failed = options != nullptr && options->status != RANKFIT_SUCCESS;
  return status_of(has_failed ? nullptr : options, [&] {
    if (name == nullptr || value == nullptr) refuse("an option's name or value is null");
    Settings& given = usable(options, "handle of options").call.given;
    const Option& option = option_named(name, Origin::caller, given.use());
    // An empty list of GPUs must not come to mean all of them.
    if (trim(value).empty() && option.name != "reserve")
      refuse("{}: the value is empty", spell(OptionStyle::fields, option.name));
    given.set({name, value});
  });
}

void rankfit_options_set_interrupt(rankfit_options* options, int (*interrupted)(void*),
                                   void* context) {
  if (options == nullptr) return;
  options->call.interrupted = nullptr;
  if (interrupted != nullptr) options->call.interrupted = [=] { return interrupted(context) != 0; };
}

const char* rankfit_options_error_message(const rankfit_options* options) {
  return message_of(options, "there is no handle of options");
}

void rankfit_options_free(rankfit_options* options) { delete options; }
