#include "shell/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <string_view>
#include <vector>

#include "pivotry/error.hpp"
#include "pivotry/system.hpp"

namespace pivotry::cli {
namespace {

constexpr std::string_view kCheckPrefix = "check ";
constexpr std::string_view kExitCodes =
    "Exit codes: 0 a checked answer, 1 the problem has none, 2 bad usage or input,\n"
    "3 could not finish.";

void add_argument(CLI::App& app, const Argument& argument) {
  const auto store = [argument](const std::string& text) {
    try {
      argument.store(text);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", argument.name, error.what()));
    }
  };
  if (argument.value_name.empty()) {
    app.add_flag_callback(argument.name, [store] { store(""); }, argument.help);
    return;
  }
  app.add_option_function<std::string>(argument.name, store, argument.help)
      ->option_text(argument.value_name)
      ->required(!argument.name.starts_with('-') && !argument.is_optional);
}

// The shared options are taken at every level, so they may stand before or after the command.
CLI::App& describe(CLI::App& app, const Usage& usage, Options& options) {
  app.description(usage.summary);
  app.footer(fmt::format("Example:\n  {}\n\n{}", usage.example, kExitCodes));
  app.require_subcommand(0, 1);
  for (const Argument& argument : usage.arguments) add_argument(app, argument);
  for (const Argument& argument : shared_arguments(options)) add_argument(app, argument);
  return app;
}

CLI::App& add_subcommand(CLI::App& parent, const Usage& usage, Options& options) {
  return describe(*parent.add_subcommand(usage.name), usage, options);
}

// The innermost command that the line names, and the words that call it.
struct Choice {
  const CLI::App* app;
  std::string call;
};

Choice find_choice(const CLI::App& root) {
  Choice choice{&root, root.get_name()};
  while (!choice.app->get_subcommands().empty()) {
    choice.app = choice.app->get_subcommands().front();
    choice.call += " " + choice.app->get_name();
  }
  return choice;
}

[[noreturn]] void reject(const Choice& choice, std::string_view cause) {
  throw UsageError(fmt::format("{} (see '{} --help')", cause, choice.call));
}

std::string expected_commands(const CLI::App& app) {
  std::string names;
  for (const CLI::App* child : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + child->get_name();
  }
  return "expected a command: " + names;
}

// CLI11's own message lists the words backwards, and takes a misspelt command for an argument.
std::string describe_surplus(const std::string& word, const CLI::App& app) {
  if (word.size() > 1 && word.starts_with('-')) return fmt::format("unknown option '{}'", word);
  if (app.get_subcommands({}).empty()) return fmt::format("unexpected argument '{}'", word);
  return fmt::format("unknown command '{}'; {}", word, expected_commands(app));
}

}  // namespace

// CLI11 counts in 1000s or in 1024s, and the unit's ending says which.
double bytes_in_unit(std::string_view unit) try {
  std::string size = "1 " + std::string(unit);
  CLI::AsSizeValue(/*kb_is_1000=*/size.ends_with('b') || size.ends_with('B'))(size);
  return std::stod(size);
} catch (const CLI::ValidationError&) {
  return 0;
}

bool asks_for_json(std::span<char* const> argv) {
  for (const std::string_view word : argv) {
    if (word == "--") break;
    if (word == "--json") return true;
  }
  return false;
}

std::string_view command_word(std::span<char* const> argv, const Commands& commands) {
  for (const std::string_view word : argv.subspan(argv.empty() ? 0 : 1)) {
    for (const auto& command : commands) {
      const std::string name = command->usage().name;
      if (word == name.substr(0, name.find(' '))) return word;
    }
  }
  return {};
}

const Command* parse(std::span<char* const> argv, const Commands& commands, Options& options,
                     Report& report) {
  CLI::App root("", "pivotry");
  root.set_version_flag("--version", std::string(version()), "Print the version and exit");
  describe(root,
           {.name = "pivotry",
            .summary = "Checked elimination on the GPU and the CPU",
            .example = "pivotry inv A.mtx -o X.npy",
            .arguments = {}},
           options);

  std::map<const CLI::App*, const Command*> command_of;
  CLI::App* checks = nullptr;
  for (const auto& command : commands) {
    Usage usage = command->usage();
    CLI::App* parent = &root;
    if (usage.name.starts_with(kCheckPrefix)) {
      if (checks == nullptr) {
        checks = &add_subcommand(
            root, {"check", "Check an answer from anywhere", usage.example, {}}, options);
      }
      parent = checks;
      usage.name.erase(0, kCheckPrefix.size());
    }
    command_of[&add_subcommand(*parent, usage, options)] = command.get();
  }

  try {
    root.parse(static_cast<int>(argv.size()), argv.data());
  } catch (const CLI::CallForHelp&) {
    const Choice choice = find_choice(root);
    report.answer =
        choice.app->help(choice.app == &root ? "" : choice.call.substr(0, choice.call.rfind(' ')));
    report.fields.push_back({"help", report.answer});
    return nullptr;
  } catch (const CLI::CallForVersion&) {
    report.answer = fmt::format("pivotry {}\n", version());
    report.fields.push_back({"version", std::string(version())});
    return nullptr;
  } catch (const CLI::ExtrasError& error) {
    const Choice choice = find_choice(root);
    std::vector<std::string> surplus = root.remaining(/*recurse=*/true);
    std::erase(surplus, "--");
    reject(choice, surplus.empty() ? error.what() : describe_surplus(surplus.front(), *choice.app));
  } catch (const CLI::ParseError& error) {
    reject(find_choice(root), error.what());
  }

  const Choice choice = find_choice(root);
  if (command_of.contains(choice.app)) return command_of.at(choice.app);
  reject(choice, expected_commands(*choice.app));
}

}  // namespace pivotry::cli
