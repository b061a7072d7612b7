#include "clinicface/core/json.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "clinicface/core/files.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

constexpr int max_depth = 64;
constexpr std::size_t max_keys = 10'000;

/// Builds nothing, since the library takes quadratic time to build an object or a list under a callback.
void check_structure(std::string_view text, std::string_view source) {
  // The keys so far of the open object at each depth.
  std::vector<std::set<std::string>> keys(max_depth + 1);
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (event == Json::parse_event_t::object_start || event == Json::parse_event_t::array_start) {
      if (depth >= max_depth)
        throw InputError("{} nests deeper than {} levels. Check the file.", source, max_depth);
      keys[depth + 1].clear();
    }
    if (event != Json::parse_event_t::key) return false;
    if (!keys[depth].insert(value.get<std::string>()).second)
      throw InputError("{} gives the key {} twice. Keep one.", source, value.dump());
    if (keys[depth].size() > max_keys)
      throw InputError("{} has an object with more than {} keys. Check the file.", source, max_keys);
    return false;
  };
  std::ignore = Json::parse(text, check, true, true);
}

}  // namespace

Json parse_json(std::string_view text, std::string_view source) {
  try {
    check_structure(text, source);
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError("{} is not valid UTF-8 JSON: {}", source, message.substr(message.find("] ") + 2));
  }
}

Json read_json(const fs::path& path) { return parse_json(MappedFile(path).bytes(), path.string()); }

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void write_json(const fs::path& path, const Json& value) { write_file(path, json_text(value)); }

Json read_versioned_json(const fs::path& path, int newest_format) {
  Json json = read_json(path);
  if (!json.contains("format") || !json["format"].is_number_integer()) {
    throw InputError("{} has no format number, so clinicface did not write it. Check the path.",
                     path.string());
  }
  if (json["format"] > newest_format) {
    throw InputError("{} has format {}, and this release reads up to {}. Upgrade clinicface.", path.string(),
                     json["format"].dump(), newest_format);
  }
  return json;
}

std::vector<std::string> split_enum_names(std::string_view list) {
  std::vector<std::string> names;
  while (!list.empty()) {
    const std::size_t end = std::min(list.find(','), list.size());
    std::string& name = names.emplace_back(trimmed(list.substr(0, end)));
    if (name.ends_with('_')) name.pop_back();
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return names;
}

std::size_t find_enum_name(std::span<const std::string> names, std::string_view name) {
  const auto found = std::ranges::find(names, lower_case(trimmed(name)));
  if (found == names.end()) throw InputError("\"{}\" is not one of: {}.", name, joined(names));
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace clinicface
