#include <map>
#include <set>
#include <sstream>

#include <catch2/catch_test_macros.hpp>

#include "clinicface/core/csv.h"
#include "clinicface/core/files.h"
#include "support/files.h"

namespace clinicface {
namespace {

using Names = std::set<std::string>;

struct ModuleTable {
  /// All the modules that each module may include, itself too.
  std::map<std::string, Names> allowed;
  /// The outside libraries in each module's row, and those that any module may use.
  std::map<std::string, Names> libraries;
  Names common;
};

Names quoted_names(const std::string& text) {
  Names names;
  std::istringstream parts(text);
  for (std::string name; std::getline(parts, name, '`') && std::getline(parts, name, '`');)
    names.insert(name);
  return names;
}

ModuleTable read_module_table() {
  ModuleTable table;
  std::istringstream page(read_file(test::source_file("docs/architecture.md")));
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("- Any module may")) table.common.merge(quoted_names(line));
    if (!line.starts_with("| `")) continue;
    parse_csv(line, '|', "the module table", [&table](std::vector<std::string>& cells, std::size_t) {
      if (cells.size() != 6) return;
      const std::string module = *quoted_names(cells[1]).begin();
      Names allowed{module};
      for (const auto& [other, theirs] : table.allowed) {
        if (cells[3] == " all above " || quoted_names(cells[3]).contains(other))
          allowed.insert(theirs.begin(), theirs.end());
      }
      table.allowed[module] = allowed;
      table.libraries[module] = quoted_names(cells[4]);
    });
  }
  return table;
}

Names folders_in(const fs::path& root) {
  Names names;
  for (const fs::directory_entry& entry : fs::directory_iterator(test::source_file(root))) {
    if (entry.is_directory()) names.insert(entry.path().filename().string());
  }
  return names;
}

/// Checks a folder's includes of other modules, and returns the outside libraries that it includes.
Names check_includes(const ModuleTable& table, const fs::path& root, const std::string& module) {
  constexpr std::string_view directive = "#include ";
  Names libraries;
  for (const fs::path& file : fs::recursive_directory_iterator(test::source_file(root / module))) {
    if (file.extension() != ".h" && file.extension() != ".cpp") continue;
    std::istringstream source(read_file(file));
    for (std::string line; std::getline(source, line);) {
      if (!line.starts_with(directive)) continue;
      const fs::path header =
          line.substr(directive.size() + 1, line.find_last_of("\">") - directive.size() - 1);
      const std::string first = header.begin()->stem().string();
      INFO(file.string() << ": " << line);
      CHECK(*header.begin() != "..");
      if (first == "clinicface")
        CHECK(table.allowed.at(module).contains(std::next(header.begin())->string()));
      // A header of the standard library has neither a folder nor an extension.
      if (line[directive.size()] == '<' && header != first && !table.common.contains(first))
        libraries.insert(first);
    }
  }
  return libraries;
}

TEST_CASE("The module table in docs/architecture.md is true of every include") {
  const ModuleTable table = read_module_table();
  Names modules;
  for (const auto& [module, libraries] : table.libraries) {
    INFO(module);
    modules.insert(module);
    CHECK(check_includes(table, "src", module) == libraries);
    CHECK(check_includes(table, "include/clinicface", module).empty());
  }
  CHECK(folders_in("src") == modules);
  CHECK(folders_in("include/clinicface") == modules);
}

}  // namespace
}  // namespace clinicface
