#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clinicface/intake/register.h"
#include "sheet.h"

namespace clinicface {

/// What a column may hold. The ten landmark coordinates follow `first_landmark`, and the groups
/// `first_group`.
enum Field : std::size_t {
  previous_id_field,
  twin_id_field,
  photo_field,
  patient_field,
  date_field,
  folder_field,
  split_field,
  attack_field,
  liveness_field,
  confidence_field,
  review_field,
  key_field,
  parent_key_field,
  row_number_field,
  form_number_field,
  repeat_number_field,
  inner_number_field,
  name_field,
  first_landmark,
  first_group = first_landmark + 10
};

/// How to find each field, in the order above, and the names that the user gave for it.
struct FieldSpecs {
  std::vector<ColumnSpec> specs;
  std::vector<std::vector<std::string>> given_names;
};

FieldSpecs field_specs(const TableOptions& options, const std::optional<std::string>& name_column);

struct FormRow {
  std::size_t number = 0;
  bool overflows = false;
  /// One for each field.
  std::vector<std::string> cells;
  std::optional<Date> date;
};

/// A table of an export, cut down to the fields that are wanted.
struct FormTable {
  std::string name;
  /// The header of each field; empty for one that the table lacks.
  std::vector<std::string> headers;
  std::vector<FormRow> rows;
  std::string column_list;
  /// A column that may hold the visit's date, when none was recognised.
  std::string possible_date;

  bool has(std::size_t field) const { return !headers[field].empty(); }
};

FormTable read_form_table(const PhotoFile& file, const std::string& name, const FieldSpecs& fields,
                          const TableOptions& options);

}  // namespace clinicface
