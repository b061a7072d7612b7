#include "clinicface/core/settings.h"

#include <algorithm>
#include <limits>

#include "clinicface/core/text.h"

namespace clinicface {
namespace {

using Leaves = std::vector<std::pair<std::string, Json>>;

/// No setting's name is near this long. Cutting others bounds the search for the nearest name.
constexpr std::size_t max_key_bytes = 200;

/// Text from the command line need not be UTF-8.
std::string shown(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Every value that is not an object, under its dotted key.
void collect_leaves(const Json& tree, const std::string& prefix, Leaves& leaves) {
  for (const auto& [name, value] : tree.items()) {
    const std::string key = (prefix + name).substr(0, max_key_bytes);
    if (value.is_object()) {
      collect_leaves(value, key + ".", leaves);
    } else {
      leaves.emplace_back(key, value);
    }
  }
}

Leaves leaves_of(const Json& tree) {
  Leaves leaves;
  collect_leaves(tree, "", leaves);
  return leaves;
}

Json::json_pointer pointer_to(std::string key) {
  std::ranges::replace(key, '.', '/');
  return Json::json_pointer("/" + key);
}

/// A key also counts as near when the user left out its leading sections.
std::string nearest_key(const std::string& key, const Leaves& known) {
  const auto distance = [&key](const auto& leaf) {
    std::string_view name = leaf.first;
    std::size_t best = edit_distance(key, name);
    while (name.find('.') != std::string_view::npos) {
      name.remove_prefix(name.find('.') + 1);
      best = std::min(best, edit_distance(key, name));
    }
    return best;
  };
  return std::ranges::min_element(known, {}, distance)->first;
}

/// What `given` should have been, or "" when it is of the kind of `usual`. The conversion to a struct
/// would otherwise cut 2.5 to 2 and turn -1 into a huge count.
std::string_view wanted_kind(const Json& usual, const Json& given) {
  if (usual.is_number_integer()) {
    const double number = given.is_number() ? given.get<double>() : 0.5;
    const double least = usual.is_number_unsigned() ? 0 : std::numeric_limits<int>::min();
    const double most = usual.is_number_unsigned() ? 0x1p63 : std::numeric_limits<int>::max();
    if (number == std::floor(number) && number >= least && number <= most) return "";
    return usual.is_number_unsigned() ? "a whole number, 0 or more" : "a whole number up to two billion";
  }
  if (usual.is_number() && !given.is_number()) return "a number";
  if (usual.is_boolean() && !given.is_boolean()) return "true or false";
  if (usual.is_string() && !given.is_string()) return "text in quotation marks";
  if (usual.is_array() && !given.is_array()) return "a list in square brackets";
  return "";
}

}  // namespace

void apply_settings(Json& settings, const Json& changes, std::string_view source,
                    const SettingsCheck& check) {
  if (!changes.is_object()) throw InputError("{} must hold one JSON object of settings, in braces.", source);
  const Leaves known = leaves_of(settings);
  for (const auto& [key, value] : leaves_of(changes)) {
    const auto usual = std::ranges::find(known, key, &Leaves::value_type::first);
    if (usual == known.end()) {
      throw InputError("{}: there is no setting \"{}\". Did you mean \"{}\"?", source, key,
                       nearest_key(key, known));
    }
    if (const std::string_view kind = wanted_kind(usual->second, value); !kind.empty()) {
      throw InputError("{}: {} is {}, and it must be {}.", source, key, shown(value), kind);
    }
    // A number keeps the kind of its default, so that a later change is judged by the same rule.
    Json& slot = settings[pointer_to(key)];
    if (slot.is_number_unsigned()) {
      slot = value.get<std::uint64_t>();
    } else if (slot.is_number_integer()) {
      slot = value.get<std::int64_t>();
    } else {
      slot = value.is_number() ? Json(value.get<double>()) : value;
    }
    try {
      // A setting without a default shows its kind only once it has a value.
      const Json converted = check(settings).at(pointer_to(key));
      if (converted.is_number_integer() && converted != value)
        throw InputError("{} is not a whole number in range.", shown(value));
    } catch (const InputError& error) {
      throw InputError("{}: {}: {}", source, key, error.what());
    } catch (const Json::exception&) {
      throw InputError("{}: {} cannot be {}. See docs/commands.md for its values.", source, key,
                       shown(value));
    }
  }
}

Json parse_assignment(std::string_view assignment, const Json& settings) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) throw InputError("--set {}: write it as key=value.", assignment);
  const std::string key(trimmed(assignment.substr(0, equals)));
  const std::string_view text = trimmed(assignment.substr(equals + 1));
  const Leaves known = leaves_of(settings);
  const auto usual = std::ranges::find(known, key, &Leaves::value_type::first);
  Json value = Json::accept(text) ? parse_json(text, "--set " + key) : Json(text);
  const bool wants_text = usual != known.end() && usual->second.is_string();
  if (wants_text && !value.is_string()) value = text;
  return Json::object({{key, value}});
}

void require_setting(bool holds, std::string_view key, const Json& value, std::string_view rule) {
  if (!holds) throw InputError("the setting {} is {}, and it must be {}.", key, shown(value), rule);
}

}  // namespace clinicface
