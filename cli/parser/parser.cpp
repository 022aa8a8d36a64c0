#include "cli/parser/parser.hpp"

#include <rankfit/version.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/output/terminal.hpp"

namespace rankfit::cli {
namespace {

std::vector<const Option*> options_of(const Command& command) {
  std::vector<const Option*> options;
  for (const Option& option : option_table()) {
    if (command.use && option.uses.has(*command.use)) options.push_back(&option);
  }
  return options;
}

/// Puts the program or the operands into the line on usage.
class HelpWithWords : public CLI::Formatter {
 public:
  explicit HelpWithWords(std::string words) : words_(std::move(words)) {}

  [[nodiscard]] std::string make_usage(const CLI::App* app, std::string name) const override {
    std::string usage = Formatter::make_usage(app, std::move(name));
    return usage.insert(usage.find_last_not_of('\n') + 1, ' ' + words_);
  }

 private:
  std::string words_;
};

void declare(CLI::App& app, const Option& option, Settings& given) {
  std::string names = fmt::format("{}{}", option.is_positional ? "" : "--", option.name);
  if (option.letter != '\0') names = fmt::format("-{},{}", option.letter, names);
  const std::string help(option.help);
  const std::string group(option.group);
  if (option.is_switch()) {
    const auto take = [&](std::int64_t truth) {
      given.append(option, truth > 0 ? "true" : "false");
    };
    app.add_flag_function(names, take, help)->take_last()->group(group);
    return;
  }
  const auto take_each = [&](const CLI::results_t& values) {
    for (const std::string& value : values) {
      // Only a list of the placement can be emptied, which cancels a default.
      if (value.empty() && !(option.is_list && option.is_placement()))
        refuse("--{}: the value is empty", option.name);
      given.append(option, value);
    }
    return true;
  };
  CLI::Option* const declared =
      app.add_option(names, take_each, help)->type_name(std::string(option.value_name));
  if (option.is_positional) {
    declared->required();
  } else {
    declared->take_last()->group(group);
  }
  if (option.is_list) declared->take_all();
}

[[noreturn]] void refuse_word(const Command& command, std::string_view word) {
  if (!word.starts_with('-')) {
    refuse("{} does not take the argument {}{}", command.name, in_quotes(word),
           command.takes_program ? "; put -- before the program"
                                 : "; put a list with spaces in quotes");
  }
  std::vector<std::string> flags;
  for (const Option* option : options_of(command))
    flags.push_back(fmt::format("--{}", option->name));
  const std::vector<std::string_view> known(flags.begin(), flags.end());
  word = word.substr(0, word.find('='));
  refuse("{} has no option {}{}", command.name, in_quotes(word), suggestion(word, known));
}

/// mpirun takes -np for -n, and its long options with one dash, so people type them so.
void respell_as_declared(const Command& command, std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  if (name.size() < 3 || !name.starts_with('-')) return;
  for (const Option* option : options_of(command)) {
    const bool is_np = option->letter == 'n' && (name == "-np" || name == "--np");
    if (is_np || name.substr(1) == option->name)
      word.replace(0, name.size(), fmt::format("--{}", option->name));
  }
}

/// Hands each option its values. It returns false if it has printed the help instead.
bool parse_options(const Command& command, std::vector<std::string> words, Settings& given,
                   std::vector<std::string>& operands) {
  // Declaring the options would be a tenth of the time of a plain `rankfit run`.
  if (words.empty() && command.takes_program) return true;
  for (std::string& word : words) respell_as_declared(command, word);
  CLI::App app(command.summary, "rankfit " + command.name);
  app.allow_extras()->footer(command.footer);
  if (command.takes_program || !command.operands.empty()) {
    app.formatter(std::make_shared<HelpWithWords>(
        command.takes_program ? "-- PROGRAM [ARGUMENTS...]" : command.operands));
  }
  app.get_formatter()->column_width(34);
  for (const Option* option : options_of(command)) declare(app, *option, given);
  std::ranges::reverse(words);  // as CLI11 takes them
  const auto refuse_extras = [&] {
    for (bool may_be_option = true; std::string & extra : app.remaining()) {
      if (extra == "--") {
        may_be_option = false;
      } else if (command.operands.empty() || (may_be_option && extra.starts_with('-'))) {
        refuse_word(command, extra);
      } else {
        operands.push_back(std::move(extra));
      }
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

int parse_and_run(const Command& command, const std::vector<std::string>& words, Settings& given) {
  const auto options_end = command.takes_program ? std::ranges::find(words, "--") : words.end();
  std::vector<std::string> operands(options_end == words.end() ? options_end : options_end + 1,
                                    words.end());
  for (auto start = words.begin();;) {
    const auto end = command.next_section ? std::find(start, options_end, ":") : options_end;
    if (!parse_options(command, {start, end}, given, operands)) return 0;
    if (end == options_end) break;
    command.next_section(given);
    start = end + 1;
  }
  return command.run(given, operands);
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
  const bool is_known = command != commands.end();
  Settings given(is_known ? command->use.value_or(Use::topo) : Use::topo);
  const auto report = [&](std::string_view message) {
    if (is_known && command->report_failure) return command->report_failure(given, message);
    complain(message);
  };
  int status = work_failed;
  try {
    if (!is_known) return answer_without_command(commands, name);
    return parse_and_run(*command, {argv + 2, argv + argc}, given);
  } catch (const Error& error) {
    report(error.what());
    if (error.kind() == ErrorKind::input) status = bad_usage;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return is_known && command->takes_program ? wrapper_failed : status;
}

}  // namespace rankfit::cli
