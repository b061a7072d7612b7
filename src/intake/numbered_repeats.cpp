#include "numbered_repeats.h"

#include <algorithm>
#include <unordered_map>

#include "cells.h"
#include "clinicface/core/error.h"

namespace clinicface {
namespace {

/// 0 for any table but a repeat's, 1 for a repeat, and 2 for a repeat inside one.
std::size_t depth_of(const FormTable& table) {
  if (!table.has(form_number_field) || !table.has(repeat_number_field)) return 0;
  return table.has(inner_number_field) ? 2 : 1;
}

/// The number of the row itself, or of its ancestor at `depth`. A repeat's own `number` is of no use, since a
/// spreadsheet saves 3.10 as 3.1.
std::string number_at(const FormTable& table, const FormRow& row, std::size_t depth) {
  const auto number = [&row](std::size_t field) {
    const std::optional<double> value = number_in(row.cells[field]);
    return value ? std::format("{}", *value) : row.cells[field];
  };
  if (depth_of(table) == 0) return number(row_number_field);
  return number(form_number_field) + (depth == 0 ? "" : '.' + number(repeat_number_field));
}

/// The nearest table above the repeat, in the same export. A repeat that names no child is passed over.
FormTable* find_parent(std::span<FormTable> tables, std::span<const TableSource> sources,
                       std::size_t repeat) {
  for (std::size_t depth = depth_of(tables[repeat]); depth-- > 0;) {
    std::vector<FormTable*> found;
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (sources[i].home == sources[repeat].home && depth_of(tables[i]) == depth &&
          tables[i].has(depth == 0 ? row_number_field : patient_field)) {
        found.push_back(&tables[i]);
      }
    }
    if (found.size() == 1) return found.front();
    if (found.empty()) continue;
    throw InputError(
        "{} is a repeat of a CommCare form, and its row numbers fit both {} and {}. Give each export in a "
        "zip or a folder of its own, with only the tables that hold the photos and the children's ids.",
        tables[repeat].name, found[0]->name, found[1]->name);
  }
  return nullptr;
}

void give_keys(FormTable& table) {
  if (!table.has(key_field)) table.headers[key_field] = "number";
  for (FormRow& row : table.rows) {
    if (row.cells[key_field].empty()) row.cells[key_field] = std::format("{} {}", table.name, row.number);
  }
}

std::unordered_map<std::string, std::string> keys_by_number(const FormTable& table) {
  std::unordered_map<std::string, std::string> keys;
  for (const FormRow& row : table.rows) {
    const std::string number = number_at(table, row, depth_of(table));
    if (number.empty() || keys.emplace(number, row.cells[key_field]).second) continue;
    throw InputError(
        "{}, row {}: the number {} comes twice, so a repeat cannot be joined to it. Do not paste CommCare's "
        "exports together: give each in a zip or a folder of its own.",
        table.name, row.number, number.substr(0, 80));
  }
  return keys;
}

}  // namespace

void key_numbered_repeats(std::span<FormTable> tables, std::span<const TableSource> sources) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    FormTable& repeat = tables[i];
    if (depth_of(repeat) == 0) continue;
    give_keys(repeat);
    repeat.headers[parent_key_field] = repeat.headers[form_number_field];
    if (!repeat.has(photo_field) && !repeat.has(patient_field)) continue;
    FormTable* parent = find_parent(tables, sources, i);
    if (parent == nullptr) continue;
    give_keys(*parent);
    auto keys = keys_by_number(*parent);
    for (FormRow& row : repeat.rows)
      row.cells[parent_key_field] = keys[number_at(repeat, row, depth_of(*parent))];
  }
}

}  // namespace clinicface
