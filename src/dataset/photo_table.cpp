#include "clinicface/dataset/photo_table.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "clinicface/core/csv.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

// The groups stand between these two lists, and the details between the second and `crop_key`.
const std::vector<std::string> first_columns{"photo", "patient", "date", "status", "reason", "crop"};
const std::vector<std::string> middle_columns{"given_split", "attack", "liveness"};

std::vector<std::string> header_of(const PhotoTable& table) {
  std::vector<std::string> header = first_columns;
  for (const auto* names : {&table.group_names, &middle_columns, &table.detail_names}) {
    header.insert(header.end(), names->begin(), names->end());
  }
  header.emplace_back("crop_key");
  for (const std::string& group : table.group_names) {
    if (std::ranges::count(header, group) == 1 && group != "split") continue;
    throw InputError("the group \"{}\" has the name of another column of photos.csv. Rename it in the table.",
                     group);
  }
  return header;
}

void write_cells(CsvWriter& csv, const std::vector<std::string>& cells, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) csv.text(i < cells.size() ? cells[i] : "");
}

/// Details that are numbers stay numbers, where text would have its minus sign guarded.
void write_details(CsvWriter& csv, const std::vector<std::string>& details, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view cell = i < details.size() ? std::string_view(details[i]) : "";
    if (const std::optional<double> number = parse_number<double>(cell)) {
      csv.number(*number);
    } else {
      csv.text(cell);
    }
  }
}

}  // namespace

std::string photo_table_csv(const PhotoTable& table) {
  CsvWriter csv;
  csv.texts(header_of(table)).end_row();
  for (const PhotoRecord& row : table.rows) {
    const Sample& sample = row.sample;
    csv.text(sample.photo).text(sample.patient).text(iso_date(sample.date));
    csv.text(row.kept() ? "kept" : "rejected").text(row.reason).text(row.crop_file);
    write_cells(csv, sample.groups, table.group_names.size());
    csv.text(row.given_split ? enum_name(*row.given_split) : "").text(sample.attack);
    csv.number(sample.liveness.value_or(NAN));
    write_details(csv, row.details, table.detail_names.size());
    csv.text(row.crop_key).end_row();
  }
  return csv.str();
}

PhotoTable read_photo_table(const std::filesystem::path& path) {
  const CsvTable csv = read_csv(path);
  const std::size_t middle = csv.column(middle_columns.front());
  const std::size_t key = csv.column("crop_key");
  if (middle < first_columns.size() || key < middle + middle_columns.size()) {
    throw InputError("{} has lost columns, or has them out of order. Run `prepare` again.", path.string());
  }
  const auto groups = [&](const std::vector<std::string>& cells) {
    return std::vector(cells.data() + first_columns.size(), cells.data() + middle);
  };
  const auto details = [&](const std::vector<std::string>& cells) {
    return std::vector(cells.data() + middle + middle_columns.size(), cells.data() + key);
  };
  PhotoTable table{groups(csv.header), details(csv.header)};
  table.rows.reserve(csv.rows.size());
  for (const std::vector<std::string>& cells : csv.rows) {
    table.rows.push_back({.sample = {.photo = cells[0],
                                     .patient = cells[1],
                                     .date = parse_iso_date(cells[2]),
                                     .groups = groups(cells),
                                     .attack = cells[middle + 1],
                                     .liveness = parse_number<double>(cells[middle + 2])},
                          .reason = cells[4],
                          .crop_file = cells[5],
                          .details = details(cells),
                          .crop_key = cells[key]});
    if (!cells[middle].empty()) table.rows.back().given_split = parse_enum<Split>(cells[middle]);
  }
  return table;
}

Identities identities_of(const PhotoTable& table, std::span<const Link> links) {
  std::unordered_set<std::string_view> filed;
  for (const PhotoRecord& row : table.rows) filed.insert(row.sample.patient);
  return {links, [&filed](const std::string& id) { return filed.contains(id); }};
}

FilterLosses count_losses(const PhotoTable& table, const Identities& identities) {
  FilterLosses losses;
  std::unordered_set<std::string> children;
  std::unordered_set<std::string> children_with_photo;
  for (const PhotoRecord& row : table.rows) {
    if (row.reason == withdrawn_reason) continue;
    ++losses.photos;
    if (!row.kept()) {
      ++losses.photos_rejected;
      ++losses.rejected_by_reason[row.reason];
    }
    if (row.sample.patient.empty()) continue;
    const std::string child = identities.child_of(row.sample.patient);
    children.insert(child);
    if (row.kept()) children_with_photo.insert(child);
  }
  losses.patients = children.size();
  losses.patients_without_photo = children.size() - children_with_photo.size();
  return losses;
}

}  // namespace clinicface
