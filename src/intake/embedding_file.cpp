#include "clinicface/intake/embedding_file.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "cells.h"
#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "clinicface/core/text.h"
#include "clinicface/dataset/npy.h"
#include "clinicface/portable/clinicface.h"
#include "dates.h"
#include "embedding_columns.h"
#include "group_labels.h"

namespace clinicface {
namespace {

constexpr std::size_t max_unnamed_group_values = 50;

class TableReader {
 public:
  TableReader(const fs::path& path, const TableOptions& options)
      : options_(options),
        fields_(field_specs(options, std::nullopt)),
        sheet_({path}, path.string(), options.encoding, fields_.specs),
        columns_(find_embedding_columns(sheet_, fields_, options)) {}

  bool has_split() const { return columns_.split.has_value(); }

  /// The vectors come from `array` when it is the file that was asked for, or the sheet has none.
  EmbeddingTable read(const fs::path& array, bool array_was_named) {
    if (array_was_named) columns_.vector.clear();
    if (columns_.vector.empty() && !array_was_named && !fs::exists(array)) {
      throw InputError(
          "{} has no columns e0, e1, ... of an embedding, and there is no {} beside it. Its columns are {}.",
          sheet_.name(), array.filename().string(), sheet_.column_list());
    }
    for (const std::size_t column : columns_.groups)
      table_.samples.group_names.push_back(sheet_.header()[column]);
    sheet_.for_each_row([this](const SheetRow& row) { add(row); });
    if (numbers_.empty()) throw InputError("{} has no rows. Give one for each photo.", sheet_.name());
    if (columns_.vector.empty()) table_.embeddings = read_npy(array);
    if (table_.embeddings.size() != numbers_.size()) {
      throw InputError("{} has {} and {} has {}. They must match one to one.", array.string(),
                       counted(table_.embeddings.size(), "vector"), sheet_.name(),
                       counted(numbers_.size(), "row"));
    }
    require_allowed_width();
    fill_dates();
    scale_vectors();
    return std::move(table_);
  }

 private:
  [[noreturn]] void refuse(std::size_t row, std::size_t column, std::string_view cell,
                           std::string_view wanted) const {
    throw InputError("{}, row {}, column \"{}\": \"{}\" is not {}. Correct the cell, or remove the row.",
                     sheet_.name(), row, sheet_.header()[column], cell.substr(0, 40), wanted);
  }

  float number_at(const SheetRow& row, std::size_t column, std::string_view cell) const {
    if (const auto plain = parse_number<float>(cell); plain && std::isfinite(*plain)) return *plain;
    const std::optional<double> number = number_in(cell);
    if (!number) refuse(row.number, column, cell, "a number");
    return static_cast<float>(*number);
  }

  std::vector<float> vector_in(const SheetRow& row) const {
    std::vector<float> values;
    if (columns_.vector.size() > 1) {
      for (const std::size_t column : columns_.vector)
        values.push_back(number_at(row, column, row.cells[column]));
      return values;
    }
    constexpr std::string_view between_numbers = "[](), \r\n\t";
    const std::size_t column = columns_.vector.front();
    const std::string_view list = row.cells[column];
    for (std::size_t start = 0; (start = list.find_first_not_of(between_numbers, start)) < list.size();) {
      const std::size_t end = list.find_first_of(between_numbers, start);
      values.push_back(number_at(row, column, list.substr(start, end - start)));
      start = end;
    }
    if (values.size() < 2 ||
        (!table_.embeddings.values.empty() && values.size() != table_.embeddings.width)) {
      refuse(row.number, column, list, "a list with as many numbers as the others");
    }
    return values;
  }

  Split split_of(const SheetRow& row, const std::string& patient) {
    if (!columns_.split) return Split::test;
    const std::string& cell = row.cells[*columns_.split];
    const std::optional<Split> split = split_in(cell);
    if (!split) refuse(row.number, *columns_.split, cell, "train, validation or test");
    const auto [first, first_row] = splits_.try_emplace(patient, *split, row.number).first->second;
    if (first != *split) {
      throw InputError(
          "{}: one patient is in {} in row {} and in {} in row {}, which would flatter the model. Keep "
          "each patient in one split.",
          sheet_.name(), enum_name(first), first_row, enum_name(*split), row.number);
    }
    return *split;
  }

  void add(const SheetRow& row) {
    if (row.overflows) {
      throw InputError(
          "{}, row {} has more cells than the header. Put quotation marks around a cell that holds the "
          "delimiter.",
          sheet_.name(), row.number);
    }
    const auto cell = [&row](std::optional<std::size_t> column) {
      return column && !is_placeholder(row.cells[*column]) ? row.cells[*column] : std::string();
    };
    Sample sample{.photo = cell(columns_.photo), .patient = usable_id(row.cells[columns_.patient])};
    if (sample.photo.empty()) sample.photo = std::format("row {}", row.number);
    if (sample.patient.empty())
      refuse(row.number, columns_.patient, row.cells[columns_.patient], "a patient's id");
    sample.split = split_of(row, sample.patient);
    for (const std::size_t column : columns_.groups) sample.groups.push_back(cell(column));
    sample.twin_set = composed(cell(columns_.twin_set));
    sample.attack = attack_in(cell(columns_.attack));
    if (const std::string score = cell(columns_.liveness); !score.empty()) {
      sample.liveness = number_in(score);
      if (!sample.liveness) refuse(row.number, *columns_.liveness, score, "a number");
    }
    if (!columns_.vector.empty()) table_.embeddings.push_back(vector_in(row));
    require_allowed_width();
    table_.samples.rows.push_back(std::move(sample));
    date_cells_.push_back(cell(columns_.date));
    numbers_.push_back(row.number);
  }

  void fill_dates() {
    if (!columns_.date) return;
    std::vector<DateCell> cells;
    cells.reserve(numbers_.size());
    for (std::size_t i = 0; i < numbers_.size(); ++i) cells.push_back({numbers_[i], date_cells_[i]});
    const auto dates = read_dates(
        cells, options_, std::format("{}, column \"{}\"", sheet_.name(), sheet_.header()[*columns_.date]));
    for (std::size_t i = 0; i < dates.size(); ++i) {
      if (!dates[i] && !date_cells_[i].empty()) refuse(numbers_[i], *columns_.date, date_cells_[i], "a date");
      table_.samples.rows[i].date = dates[i];
    }
  }

  void require_allowed_width() const {
    if (table_.embeddings.width <= max_embedding_width) return;
    throw InputError("{}: the embeddings have {} numbers, and the limit is {}.", sheet_.name(),
                     table_.embeddings.width, max_embedding_width);
  }

  void scale_vectors() {
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      const std::span<float> values = table_.embeddings[i];
      double squares = 0;
      for (const double value : values) squares += value * value;
      if (squares == 0 || !std::isfinite(squares)) {
        throw InputError(
            "{}, row {}: the embedding is all zeros, or not finite. Remove the rows of photos that the "
            "model could not embed.",
            sheet_.name(), numbers_[i]);
      }
      // A unit vector stays as it is to the last bit, so that a table gives the same result as its workspace.
      if (std::abs(squares - 1) > 1e-6) std::ranges::copy(unit_length(values), values.begin());
    }
  }

  const TableOptions& options_;
  FieldSpecs fields_;
  Sheet sheet_;
  EmbeddingColumns columns_;
  EmbeddingTable table_;
  std::vector<std::size_t> numbers_;
  std::vector<std::string> date_cells_;
  std::map<std::string, std::pair<Split, std::size_t>> splits_;
};

/// Without dates, a repeated row would be a visit at which a photo recognises itself.
void drop_repeats(EmbeddingTable& table) {
  std::set<std::tuple<std::string, std::string, std::optional<Date>, std::uint64_t>> seen;
  std::vector<Sample>& rows = table.samples.rows;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!seen.emplace(rows[row].patient, rows[row].photo, rows[row].date,
                      stable_hash(bytes_of(table.embeddings[row])))
             .second)
      continue;
    if (kept++ == row) continue;
    rows[kept - 1] = std::move(rows[row]);
    std::ranges::copy(table.embeddings[row], table.embeddings[kept - 1].begin());
  }
  if (kept < rows.size())
    log_warning(std::format("Left out as repeats of other rows: {}.", counted(rows.size() - kept, "row")));
  rows.resize(kept);
  table.embeddings.values.resize(kept * table.embeddings.width);
}

void drop_free_text(Samples& samples) {
  for (std::size_t column = samples.group_names.size(); column-- > 0;) {
    std::set<std::string> values;
    for (const Sample& sample : samples.rows) values.insert(sample.groups[column]);
    if (values.size() <= max_unnamed_group_values) continue;
    log_info(std::format("The column \"{}\" has {} values, so it is no group unless --group names it.",
                         samples.group_names[column], values.size()));
    samples.group_names.erase(samples.group_names.begin() + column);
    for (Sample& sample : samples.rows) sample.groups.erase(sample.groups.begin() + column);
  }
}

void hold_out_half(Samples& samples) {
  log_warning(
      "The table has no split column, so half of its patients choose the threshold and the others test it.");
  std::map<std::string, std::string> families;
  for (const Sample& sample : samples.rows) {
    if (!sample.twin_set.empty()) families.emplace(sample.patient, sample.twin_set);
  }
  for (Sample& sample : samples.rows) {
    const std::string& family = families.try_emplace(sample.patient, sample.patient).first->second;
    sample.split = stable_hash(family) % 2 == 0 ? Split::validation : Split::test;
  }
}

}  // namespace

EmbeddingTable read_embedding_table(const fs::path& path, const TableOptions& options,
                                    WithoutSplit without_split) {
  const bool is_array = is_npy(path);
  const fs::path beside = fs::path(path).replace_extension(is_array ? ".csv" : ".npy");
  if (is_array && fs::exists(path) && !fs::exists(beside)) {
    throw InputError("{} needs {} beside it, with each row's photo, patient, date and split.", path.string(),
                     beside.filename().string());
  }
  TableReader reader(is_array ? beside : path, options);
  EmbeddingTable table = reader.read(is_array ? path : beside, is_array);
  drop_repeats(table);
  unify_group_labels(table.samples.rows, std::identity());
  if (options.groups.empty()) drop_free_text(table.samples);
  if (!reader.has_split() && without_split == WithoutSplit::half_validation) hold_out_half(table.samples);
  return table;
}

}  // namespace clinicface
