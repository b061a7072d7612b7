#include "invocation.h"

#include <algorithm>
#include <cstdlib>

#include "clinicface/core/log.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/text.h"
#include "clinicface/stages/config.h"
#include "stop_signal.h"

namespace clinicface::cli {
namespace {

constexpr int max_threads = 1024;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Runtime read_runtime(const Invocation& call) {
  Runtime runtime{.onnx_input = call.config.onnx_input, .watch_for_stop = watch_for_stop};
  if (call.given("--threads")) {
    runtime.threads = parse_number<int>(call.text("--threads")).value_or(0);
    if (runtime.threads < 1 || runtime.threads > max_threads) {
      throw InputError("--threads is {}, and it must be from 1 to {}.", call.text("--threads"), max_threads);
    }
  }
  if (call.given("--device")) runtime.device = parse_enum<Device>(call.text("--device"));
  if (const std::string folder = environment("CLINICFACE_MODELS"); !folder.empty()) {
    runtime.model_folders.emplace_back(folder);
  }
  const std::string cache = environment("XDG_CACHE_HOME");
  runtime.model_folders.push_back(
      (cache.empty() ? fs::path(environment("HOME")) / ".cache" : fs::path(cache)) / "clinicface" / "models");
  return runtime;
}

}  // namespace

std::vector<Parameter> common_parameters() {
  return {{.name = "--config",
           .help = "Read settings from a JSON file, or use published, compact or gpu",
           .value = "FILE",
           .repeats = true},
          {.name = "--set", .help = "Change one setting", .value = "KEY=VALUE", .repeats = true},
          setting("--seed", "N", "seed", "The seed of every random choice"),
          {"--threads", "Threads to use (default: all cores)", "N"},
          {"--device", "auto, cpu, cuda or mps (default: auto)", "DEVICE"},
          {"--json", "Print the result as one JSON object"},
          {"-q,--quiet", "Log only warnings"}};
}

std::string value_name(const Parameter& parameter) {
  return parameter.name.substr(parameter.name.rfind(',') + 1);
}

Json default_setting(const Parameter& parameter) {
  static const Json defaults = Config();
  std::string path = "/" + parameter.setting;
  std::ranges::replace(path, '.', '/');
  return parameter.setting.empty() ? Json() : defaults.at(Json::json_pointer(path));
}

Config read_config(Config config, const std::vector<Parameter>& own, const Values& values) {
  std::vector<Parameter> parameters = common_parameters();
  parameters.insert(parameters.end(), own.begin(), own.end());
  const auto given = [&values](const std::string& name) {
    return values.contains(name) ? values.at(name) : std::vector<std::string>();
  };
  for (const std::string& file : given("--config")) {
    const std::optional<Json> builtin = builtin_settings(file);
    config = with_settings(config, builtin ? *builtin : read_json(file), file);
  }
  for (const std::string& text : given("--set"))
    config = with_settings(config, parse_assignment(text, config), "--set");
  for (const Parameter& parameter : parameters) {
    const std::vector<std::string> texts = given(value_name(parameter));
    if (parameter.setting.empty() || texts.empty()) continue;
    const Json changes = default_setting(parameter).is_array()
                             ? Json::object({{parameter.setting, texts}})
                             : parse_assignment(parameter.setting + "=" + texts.back(), config);
    config = with_settings(config, changes, value_name(parameter));
  }
  return config;
}

std::size_t count_option(const Invocation& call, const std::string& flag, std::size_t usual) {
  if (!call.given(flag)) return usual;
  const std::size_t count = parse_number<std::size_t>(call.text(flag)).value_or(0);
  if (count == 0)
    throw InputError("{} is \"{}\", and it must be a whole number above 0.", flag, call.text(flag));
  return count;
}

Outcome invoke(const Command& command, const Values& values) {
  set_quiet(values.contains("--quiet"));
  const Config config = read_config({}, command.parameters, values);
  Invocation call{config, {}, values};
  call.runtime = read_runtime(call);
  return command.action(call);
}

}  // namespace clinicface::cli
