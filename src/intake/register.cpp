#include "clinicface/intake/register.h"

#include <algorithm>
#include <set>

#include "cells.h"
#include "clinicface/core/files.h"
#include "clinicface/core/text.h"
#include "form_export.h"
#include "group_labels.h"
#include "listing.h"

namespace clinicface {
namespace {

bool has_extension(const ListedFile& file, std::string_view extensions) {
  const std::string extension = lower_case(fs::path(file.name).extension().string());
  return !extension.empty() && extensions.find(extension + ' ') != std::string_view::npos;
}

bool is_table(const ListedFile& file) { return has_extension(file, ".csv .tsv "); }

/// Photos are told by their content, so in a patient's folder all but plain clutter is tried.
bool may_be_photo(const ListedFile& file) {
  if (file.name.find('/') == std::string::npos) {
    return has_extension(file, ".jpg .jpeg .png .heic .heif .webp .bmp .tif .tiff .pgm .ppm ");
  }
  return !has_extension(
      file, ".csv .tsv .txt .md .json .xml .ini .db .pdf .doc .docx .xls .xlsx .zip .mp4 .mov .aae ");
}

/// How many folders lie above the patients': a zip's own top folder, or train, validation and test.
std::size_t patient_depth(const std::vector<std::vector<std::string>>& paths, bool zipped) {
  const auto all_at = [&paths](std::size_t depth, const auto& holds) {
    return std::ranges::all_of(
        paths, [&](const auto& parts) { return parts.size() > depth + 2 && holds(parts[depth]); });
  };
  const std::size_t depth =
      zipped && all_at(0, [&paths](const std::string& top) { return top == paths[0][0]; }) ? 1 : 0;
  return depth + (all_at(depth, split_in) ? 1 : 0);
}

void add_patient_folders(const fs::path& root, std::vector<ListedFile> files, Register& into) {
  const auto table = std::ranges::find_if(files, is_table);
  const std::string table_name = table == files.end() ? "" : table->name;
  std::erase_if(files, [](const ListedFile& file) { return !may_be_photo(file); });
  std::vector<std::vector<std::string>> paths;
  paths.reserve(files.size());
  for (const ListedFile& file : files) paths.push_back(path_parts(file.name));
  const std::size_t depth = patient_depth(paths, is_zip(root));
  std::set<std::string> patients;
  std::size_t nested = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::vector<std::string>& parts = paths[i];
    RegisterRow& row = into.rows.emplace_back();
    row.sample = {.photo = files[i].name, .groups = std::vector<std::string>(into.group_names.size())};
    row.file = files[i].file;
    if (parts.size() > depth + 1) row.sample.patient = usable_id(trimmed(parts[depth]));
    if (parts.size() > depth + 2) row.sample.date = parse_iso_date(parts[depth + 1]);
    nested += parts.size() > depth + 2 && !row.sample.date;
    if (depth > 0) row.given_split = split_in(parts[depth - 1]);
    if (row.sample.patient.empty()) row.fault = RowFault::unusable_id;
    if (!row.fault) patients.insert(row.sample.patient);
  }
  // Taken as patients' folders, an export's media folder would be one child.
  if (!table_name.empty() &&
      (patients.size() < 2 || patients.contains("media") || patients.contains("attachments"))) {
    throw InputError(
        "{} looks like an export, not a folder for each patient. Give its table instead, such as {}.",
        root.string(), (root / table_name).string());
  }
  if (patients.empty()) {
    throw InputError(
        "{} holds no folder of photos. Put each patient's photos in a folder named by their id, or give a "
        "table.",
        root.string());
  }
  if (nested > 0) {
    into.warnings.push_back(
        std::format("Took the outer folder as the patient for {} in subfolders. If the outer folders are "
                    "sites or batches, give each of them as an input instead.",
                    counted(nested, "photo")));
  }
}

}  // namespace

Register read_register(std::span<const fs::path> inputs, const TableOptions& options,
                       const std::optional<std::string>& name_column) {
  Register result{.group_names = options.groups};
  std::vector<TableSource> tables;
  for (const fs::path& input : inputs) {
    std::error_code missing;
    const bool zipped = is_zip(input);
    if (!zipped && !fs::is_directory(input, missing)) {
      if (may_be_photo({input.filename().string()})) {
        throw InputError("{} is a single photo. Give a table, or a folder with a folder for each patient.",
                         input.string());
      }
      tables.push_back({{input}, input.string(), input.has_parent_path() ? input.parent_path() : "."});
      continue;
    }
    std::vector<ListedFile> files = list_files(input);
    const std::size_t tables_before = tables.size();
    for (const ListedFile& file : files) {
      // A form's attachments may be tables too, such as ODK's audit logs.
      const bool is_attachment =
          file.name.starts_with("media/") || file.name.find("attachments/") != std::string::npos;
      if (zipped && is_table(file) && !is_attachment)
        tables.push_back({file.file, (input / file.name).string(), input});
    }
    if (tables.size() == tables_before) add_patient_folders(input, std::move(files), result);
  }
  if (!tables.empty()) {
    add_tables(tables, options, name_column, result);
  } else if (!options.groups.empty()) {
    throw InputError("--group {} needs a table with that column, and only folders were given.",
                     options.groups.front());
  }
  unify_group_labels(result.rows, &RegisterRow::sample);
  if (const std::size_t count =
          std::ranges::count(result.rows, RowFault::ambiguous_file, &RegisterRow::fault)) {
    result.warnings.push_back(
        std::format("For {}, several different files have the name that is given. Name the column that holds "
                    "each photo's folder with --folder-column, or the one right folder with --media.",
                    counted(count, "row")));
  }
  return result;
}

}  // namespace clinicface
