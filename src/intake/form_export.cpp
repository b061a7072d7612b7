#include "form_export.h"

#include <algorithm>
#include <map>
#include <set>

#include "cells.h"
#include "clinicface/core/files.h"
#include "clinicface/core/text.h"
#include "clinicface/intake/review_files.h"
#include "form_rows.h"
#include "media_index.h"
#include "numbered_repeats.h"

namespace clinicface {
namespace {

bool any_has(const std::vector<FormTable>& tables, std::size_t field) {
  return std::ranges::any_of(tables, [field](const FormTable& table) { return table.has(field); });
}

[[noreturn]] void fail_for_column(const FormTable& table, const FieldSpecs& fields, std::size_t field) {
  const std::vector<std::string>& names = fields.given_names[field];
  const std::string wanted =
      names.empty() ? "for the " + fields.specs[field].purpose : '"' + joined(names, "\" or \"") + '"';
  throw InputError(
      "{} has no column {}. Its columns are {}. Name the right one with {}{}.", table.name, wanted,
      table.column_list, fields.specs[field].option,
      table.has(parent_key_field) ? ", or give the form's main table beside this repeat table" : "");
}

/// No table that was given may be skipped unnoticed, nor any column that was named.
void require_columns(const std::vector<FormTable>& tables, const std::vector<TableSource>& sources,
                     const FieldSpecs& fields) {
  if (!any_has(tables, photo_field)) fail_for_column(tables.front(), fields, photo_field);
  const bool has_repeats = any_has(tables, parent_key_field);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const FormTable& table = tables[i];
    if (!table.has(photo_field)) {
      if (sources[i].file.archive || (has_repeats && table.has(key_field))) continue;
      fail_for_column(table, fields, photo_field);
    }
    for (std::size_t field = 0; field < fields.specs.size(); ++field) {
      if (table.has(field) || (field != patient_field && fields.given_names[field].empty())) continue;
      // An older export may lack a column that was added since, but never its id or date.
      const bool may_lack = table.has(parent_key_field) || (field != patient_field && field != date_field);
      if (!may_lack || !any_has(tables, field)) fail_for_column(table, fields, field);
    }
  }
}

/// Finds photos, and lists a folder only when a cell is not simply a path from its table.
class PhotoFinder {
 public:
  PhotoFinder(const TableOptions& options, std::unordered_set<std::string> all_own_folders)
      : all_own_folders_(std::move(all_own_folders)) {
    std::vector<ListedFile> files;
    for (const std::string& root : options.media)
      std::ranges::move(list_files(root), std::back_inserter(files));
    if (!options.media.empty()) media_.emplace(std::move(files), all_own_folders_);
  }

  PhotoMatch find(const PhotoQuery& query, const TableSource& source) {
    std::optional<PhotoMatch> in_media;
    if (media_) in_media = media_->find(query);
    if (in_media && in_media->fault != RowFault::file_missing) return *in_media;
    if (!source.file.archive && !is_url(query.cell)) {
      const fs::path name = fs::path(shown_name(query.cell)).lexically_normal();
      std::error_code missing;
      if (fs::is_regular_file(source.home / name, missing))
        return {name.generic_string(), {source.home / name}};
    }
    if (in_media) return *in_media;
    auto home = homes_.find(source.home);
    if (home == homes_.end())
      home = homes_.try_emplace(source.home, list_files(source.home), all_own_folders_).first;
    return home->second.find(query);
  }

 private:
  std::unordered_set<std::string> all_own_folders_;
  std::optional<MediaIndex> media_;
  std::map<fs::path, MediaIndex> homes_;
};

/// What forms store for "no such id": 0, 88, 999, -99, or words where the row's own id has digits.
bool is_code(const std::string& other, const std::string& id) {
  const auto has_digit = [](const std::string& text) {
    return text.find_first_of("0123456789") != std::string::npos;
  };
  const std::string word = squeezed(other);
  const auto repeats = [&word](char digit) { return word.find_first_not_of(digit) == std::string::npos; };
  return repeats('0') || (word.size() > 1 && (repeats('7') || repeats('8') || repeats('9'))) ||
         number_in(other).value_or(0) < 0 || (has_digit(id) && !has_digit(other)) || word == "no" ||
         word == "yes" || word == "false" || word == "true" || word == "new";
}

void add_links(const std::vector<JoinedRow>& rows, std::span<RegisterRow> read, std::vector<Link>& all) {
  std::set<std::string> filed;
  for (const JoinedRow& row : rows) filed.insert(usable_id(row.cell(patient_field)));
  std::set<Link> links;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const JoinedRow& row = rows[i];
    if (row.is_malformed() || row.is_rejected()) continue;
    const std::string id = usable_id(row.cell(patient_field));
    for (const auto& [field, relation] :
         {std::pair(previous_id_field, Relation::same), {twin_id_field, Relation::twins}}) {
      const std::string other = usable_id(row.cell(field));
      if (id.empty() || other.empty() || other == id || (is_code(other, id) && !filed.contains(other)))
        continue;
      links.insert(read[i].links.emplace_back(Link{id, other, relation}));
    }
  }
  all.assign(links.begin(), links.end());
}

void describe_columns(const std::vector<FormTable>& tables, Register& into) {
  const std::map<std::size_t, std::string> shown{
      {photo_field, "photo"},     {patient_field, "patient"},
      {date_field, "date"},       {previous_id_field, "previous id"},
      {twin_id_field, "twin id"}, {split_field, "split"}};
  for (const FormTable& table : tables) {
    for (const auto& [field, purpose] : shown) {
      if (table.has(field)) into.columns.try_emplace(purpose, table.headers[field]);
    }
    const bool has_date =
        table.has(date_field) || (table.has(parent_key_field) && any_has(tables, date_field));
    if (has_date || !table.has(photo_field) || table.possible_date.empty()) continue;
    into.warnings.push_back(
        std::format("No column was taken for the day of the visit. If \"{}\" or another holds it, name that "
                    "with --date-column.",
                    table.possible_date));
  }
}

/// A submission may be in several exports. Its rejection in any of them stands, in whatever order they come.
JoinedRow::RowsByKey index_by_key(const std::vector<FormTable>& tables) {
  const auto rank = [](const JoinedRow::Part& part) {
    // ODK's audit log repeats the keys, and has no patient.
    return std::pair(part.is_rejected(), part.table->has(patient_field));
  };
  JoinedRow::RowsByKey rows_by_key;
  for (const FormTable& table : tables) {
    for (const FormRow& row : table.rows) {
      if (row.cells[key_field].empty()) continue;
      const JoinedRow::Part part{&table, &row};
      JoinedRow::Part& held = rows_by_key.try_emplace(row.cells[key_field], part).first->second;
      if (rank(part) >= rank(held)) held = part;
    }
  }
  return rows_by_key;
}

/// Throws when the split column puts one id in two splits.
void note_split(const RegisterRow& row, const JoinedRow& source,
                std::map<std::string, std::pair<Split, const JoinedRow*>>& seen) {
  if (!row.given_split) return;
  const auto& [split, first] = seen.try_emplace(row.sample.patient, *row.given_split, &source).first->second;
  if (split == *row.given_split) return;
  throw InputError(
      "{} puts a patient in {}, and {} puts the same patient in {}. Give each patient one split.",
      first->place(split_field), enum_name(split), source.place(split_field), enum_name(*row.given_split));
}

}  // namespace

void add_tables(const std::vector<TableSource>& sources, const TableOptions& options,
                const std::optional<std::string>& name_column, Register& into) {
  const FieldSpecs fields = field_specs(options, name_column);
  std::vector<FormTable> tables;
  tables.reserve(sources.size());
  for (const TableSource& source : sources)
    tables.push_back(read_form_table(source.file, source.name, fields, options));
  key_numbered_repeats(tables, sources);
  require_columns(tables, sources, fields);
  describe_columns(tables, into);

  const JoinedRow::RowsByKey rows_by_key = index_by_key(tables);
  std::vector<JoinedRow> rows;
  std::vector<const TableSource*> row_sources;
  std::unordered_set<std::string> all_own_folders;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (!tables[i].has(photo_field)) continue;
    for (const FormRow& row : tables[i].rows) {
      rows.emplace_back(JoinedRow::Part{&tables[i], &row}, rows_by_key);
      row_sources.push_back(&sources[i]);
      for (std::string& folder : rows.back().own_folders()) all_own_folders.insert(std::move(folder));
    }
  }

  PhotoFinder finder(options, std::move(all_own_folders));
  std::map<std::string, std::pair<Split, const JoinedRow*>> splits;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    RegisterRow& row = into.rows.emplace_back(rows[i].read());
    note_split(row, rows[i], splits);
    if (row.fault == RowFault::malformed_row) row.sample.photo = std::format("(row {})", rows[i].number());
    if (row.fault == RowFault::malformed_row || is_placeholder(rows[i].cell(photo_field))) continue;
    const std::string& header = rows[i].header(photo_field);
    PhotoMatch match = finder.find(
        {rows[i].cell(photo_field), rows[i].own_folders(), folded_path(header.substr(header.rfind('.') + 1))},
        *row_sources[i]);
    row.sample.photo = std::move(match.name);
    row.file = std::move(match.file);
    if (!row.fault) row.fault = match.fault;
  }
  add_links(rows, std::span(into.rows).last(rows.size()), into.links);
}

}  // namespace clinicface
