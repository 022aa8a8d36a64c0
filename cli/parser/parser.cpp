#include "cli/parser/parser.hpp"

#include <rankfit/version.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/output/terminal.hpp"
#include "core/options/values.hpp"

namespace rankfit::cli {
namespace {

std::string checked_choice(const Option& option, const std::string& value) {
  return option.choices.empty() ? value : option.choices[parse_choice(option.value_name, value)];
}

void declare(CLI::App& app, const Option& option) {
  if (option.value_name.empty()) {
    const auto take_or_decline = [&option](std::int64_t truth) {
      if (truth > 0) option.take("");
      if (truth <= 0 && option.decline) option.decline();
    };
    app.add_flag_function(option.names, take_or_decline, option.help)->take_last();
    return;
  }
  const auto take_each = [&option](const CLI::results_t& values) {
    in_context(split(option.names, ',').back(), [&] {
      for (const std::string& value : values) option.take(checked_choice(option, value));
    });
    return true;
  };
  CLI::Option* declared =
      app.add_option(option.names, take_each, option.help)->type_name(option.value_name);
  if (!option.names.starts_with('-')) {
    declared->required();
  } else {
    declared->take_last();
  }
  if (option.repeatable) declared->take_all();
}

[[noreturn]] void refuse_word(const Command& command, std::string_view word) {
  if (!word.starts_with('-')) {
    refuse("{} does not take the argument {}{}", command.name, in_quotes(word),
           command.takes_program ? "; put -- before the program"
                                 : "; put a list with spaces in quotes");
  }
  std::vector<std::string_view> known;
  known.reserve(command.options.size());
  for (const Option& option : command.options) known.push_back(split(option.names, ',').back());
  word = word.substr(0, word.find('='));
  refuse("{} has no option {}{}", command.name, in_quotes(word), suggestion(word, known));
}

/// mpirun takes -np for -n, and its long options with one dash, so people type them so.
void respell_as_declared(const Command& command, std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  if (name.size() < 3 || !name.starts_with('-')) return;
  for (const Option& option : command.options) {
    const std::vector<std::string_view> names = split(option.names, ',');
    const bool is_np = names.front() == "-n" && (name == "-np" || name == "--np");
    if (is_np || names.back() == '-' + name) word.replace(0, name.size(), names.back());
  }
}

/// Hands each option its values. It returns false if it has printed the help instead.
bool parse_options(const Command& command, std::vector<std::string> words) {
  // Declaring the options would be a tenth of the time of a plain `rankfit run`.
  if (words.empty() && command.takes_program) return true;
  for (std::string& word : words) respell_as_declared(command, word);
  CLI::App app(command.summary, "rankfit " + command.name);
  app.allow_extras()->footer(command.footer);
  app.get_formatter()->column_width(34);
  for (const Option& option : command.options) declare(app, option);
  std::ranges::reverse(words);  // as CLI11 takes them
  const auto refuse_extras = [&] {
    for (const std::string& extra : app.remaining()) {
      if (extra != "--") refuse_word(command, extra);
    }
  };
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return false;
  } catch (const CLI::ParseError& error) {
    refuse_extras();
    refuse("{}; see rankfit {} --help", error.what(), command.name);
  }
  refuse_extras();
  return true;
}

int parse_and_run(const Command& command, const std::vector<std::string>& words) {
  const auto options_end = command.takes_program ? std::ranges::find(words, "--") : words.end();
  for (auto start = words.begin();;) {
    const auto end = command.next_section ? std::find(start, options_end, ":") : options_end;
    if (!parse_options(command, {start, end})) return 0;
    if (end == options_end) break;
    command.next_section();
    start = end + 1;
  }
  return command.run({options_end == words.end() ? options_end : options_end + 1, words.end()});
}

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "Gives each rank of a parallel job its cores, memory, GPU and NIC.\n"
      "Usage: rankfit COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands)
    text += fmt::format("  {:10}{}\n", command.name, command.summary);
  return text + "\nOptions:\n  -h,--help  This help, or a command's\n  --version  The version\n";
}

int answer_without_command(const std::vector<Command>& commands, std::string_view word) {
  if (word == "--version") {
    print("rankfit " RANKFIT_VERSION_STRING "\n");
  } else if (word == "--help" || word == "-h" || word == "help") {
    print(overview(commands));
  } else {
    std::vector<std::string_view> known{"--help", "--version"};
    for (const Command& command : commands) known.push_back(command.name);
    const std::string hint = suggestion(word, known);
    refuse("{}{}", word.empty() ? "name a command" : "there is no command " + in_quotes(word),
           hint.empty() ? "; rankfit --help lists them" : hint);
  }
  return 0;
}

}  // namespace

int run_command_line(const std::vector<Command>& commands, int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  const auto command = std::ranges::find(commands, name, &Command::name);
  const bool has_own_report = command != commands.end() && command->report_failure;
  const auto report = has_own_report ? command->report_failure : complain;
  int status = work_failed;
  try {
    if (command == commands.end()) return answer_without_command(commands, name);
    return parse_and_run(*command, {argv + 2, argv + argc});
  } catch (const Error& error) {
    report(error.what());
    if (error.kind() == ErrorKind::input) status = bad_usage;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return command != commands.end() && command->takes_program ? wrapper_failed : status;
}

}  // namespace rankfit::cli
