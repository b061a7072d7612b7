#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clinicface/dataset/links.h"
#include "clinicface/dataset/samples.h"
#include "clinicface/intake/photo_file.h"
#include "clinicface/intake/table_options.h"
#include "clinicface/portable/clinicface.h"

namespace clinicface {

/// Why a row is of no use, whatever its photo shows.
enum class RowFault {
  malformed_row,
  rejected_in_review,
  no_parent_row,
  unusable_id,
  unusable_date,
  no_photo_named,
  file_missing,
  ambiguous_file,
  incomplete_landmarks
};
CLINICFACE_JSON_ENUM(RowFault, malformed_row, rejected_in_review, no_parent_row, unusable_id, unusable_date,
                     no_photo_named, file_missing, ambiguous_file, incomplete_landmarks)

/// One photo of a clinic's register.
struct RegisterRow {
  /// `photo` is the file's path from the table's folder, as the disk spells it. `patient` is the id as
  /// filed, or empty when that is unusable. `split` and `twin_set` are not set.
  Sample sample;
  std::optional<RowFault> fault;
  /// Set unless there is a fault.
  PhotoFile file;
  std::optional<Split> given_split;
  /// The phone app's own, each pair in either order.
  std::optional<Landmarks> landmarks;
  std::optional<double> confidence;
  /// The patient's name, when it was asked for.
  std::string name;
  /// What its previous-id and twin-id columns say.
  std::vector<Link> links;
};

struct Register {
  std::vector<std::string> group_names;
  /// One for each row or file of the input, in its order.
  std::vector<RegisterRow> rows;
  /// All the rows' links, each once.
  std::vector<Link> links;
  /// The header that was used for each purpose, such as "patient".
  std::map<std::string, std::string> columns;
  /// What the user should know. They name columns and options, and no patient or photo.
  std::vector<std::string> warnings;
};

/// Reads tables, zips of an export, and folders or zips with a folder for each patient, in any mix.
/// It opens no photo and fetches nothing. With `name_column` it keeps that column too, or for "" the
/// column that is spelt as names usually are, if there is one.
Register read_register(std::span<const std::filesystem::path> inputs, const TableOptions& options,
                       const std::optional<std::string>& name_column = std::nullopt);

}  // namespace clinicface
