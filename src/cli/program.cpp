#include "clinicface/cli/program.h"

#include <algorithm>
#include <ostream>

#include <CLI/CLI.hpp>

#include "clinicface/core/version.h"
#include "clinicface/training/trainer.h"
#include "commands.h"
#include "invocation.h"

namespace clinicface::cli {
namespace {

struct Selection {
  const Command* command = nullptr;
  Values values;
};

CLI::Option* declare(CLI::App& app, const Parameter& parameter, Values& values) {
  const Json usual = default_setting(parameter);
  const bool is_option = parameter.name.starts_with('-');
  const std::string name = value_name(parameter);
  std::string help = parameter.help;
  if (usual.is_number() || (usual.is_string() && !usual.get<std::string>().empty())) {
    help += " (default: " + (usual.is_string() ? usual.get<std::string>() : usual.dump()) + ")";
  }
  if (is_option && (parameter.value.empty() || usual.is_boolean())) {
    return app.add_flag_callback(parameter.name, [&values, name] { values[name] = {"true"}; }, help);
  }
  const auto store = [&values, name](const std::vector<std::string>& given) {
    values[name] = given;
    return true;
  };
  CLI::Option* option = app.add_option(parameter.name, CLI::callback_t(store), help);
  option->required(parameter.required)->option_text(parameter.value.empty() ? " " : parameter.value);
  if (parameter.repeats || usual.is_array()) option->take_all();
  if (parameter.repeats && !is_option) option->expected(1, -1)->allow_extra_args();
  return option;
}

void declare(CLI::App& parent, const std::vector<Command>& commands, Selection& selection) {
  parent.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App& app = *parent.add_subcommand(command.name, command.description);
    app.footer(command.example.empty() ? "" : "Example: " + command.example);
    if (!command.subcommands.empty()) {
      declare(app, command.subcommands, selection);
      continue;
    }
    for (const Parameter& parameter : command.parameters) declare(app, parameter, selection.values);
    for (const Parameter& parameter : common_parameters()) {
      declare(app, parameter, selection.values)->group("COMMON OPTIONS");
    }
    app.callback([&selection, &command] { selection.command = &command; });
  }
}

ExitCode parse_and_invoke(std::vector<std::string> arguments, std::ostream& out, std::ostream& errors) {
  CLI::App app("Trains, evaluates and exports face-recognition models for clinics.", "clinicface");
  app.set_version_flag("--version", "clinicface " + std::string(version()));
  // An example that is wrapped cannot be pasted.
  app.get_formatter()->enable_footer_formatting(false);
  const std::vector<Command> commands = all_commands();
  Selection selection;
  declare(app, commands, selection);
  if (arguments.empty()) {
    errors << app.help();
    return ExitCode::bad_input;
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request, out, errors);
    return ExitCode::done;
  } catch (const CLI::ParseError& error) {
    // A mistyped word is the cause of whatever else is then missing.
    const std::vector<std::string> unknown = app.remaining(true);
    throw InputError("{}. Add --help to see the commands and options.",
                     unknown.empty() ? error.what() : "\"" + unknown.front() + "\" was not expected");
  }
  const Outcome outcome = invoke(*selection.command, selection.values);
  out << (selection.values.contains("--json") ? json_text(outcome.json) : outcome.text);
  return outcome.code;
}

}  // namespace

int run_program(std::vector<std::string> arguments, std::ostream& out, std::ostream& errors) {
  ExitCode code = ExitCode::bad_input;
  try {
    const ExitCode outcome = parse_and_invoke(std::move(arguments), out, errors);
    if (!out.flush()) {
      throw InputError(
          "the command finished, but its result could not be written to the standard output. Check where "
          "that goes.");
    }
    code = outcome;
  } catch (const InputError& error) {
    errors << "error: " << error.what() << '\n';
  } catch (const Interrupted& stop) {
    errors << "stopped: " << stop.what() << '\n';
    code = ExitCode::interrupted;
  } catch (const fs::filesystem_error& error) {
    errors << "error: " << error.path1().string() << ": " << error.code().message()
           << ". Check the path, its permissions and the free space.\n";
  } catch (const std::bad_alloc&) {
    errors << "error: the memory ran out. Use fewer --threads, a smaller input or a larger machine.\n";
    code = ExitCode::internal_failure;
  } catch (const std::exception& error) {
    errors << "internal error: " << error.what() << '\n';
    code = ExitCode::internal_failure;
  }
  return static_cast<int>(code);
}

}  // namespace clinicface::cli
