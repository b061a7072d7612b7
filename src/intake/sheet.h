#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clinicface/intake/photo_file.h"

namespace clinicface {

inline constexpr std::size_t max_table_bytes = 1'000'000'000;

/// Text as it is compared with a known word: letters and digits only, in lower case.
std::string squeezed(std::string_view text);

/// How to find a column.
struct ColumnSpec {
  /// What the column holds, and the option that names it (if any), for messages.
  std::string purpose;
  std::string option;
  /// Squeezed headers, best first. One that starts with `*` may also follow a form's group, as in
  /// "child-pid".
  std::vector<std::string> spellings;
  /// So many of the first spellings are equally good. A column that has one of them only after its group, as
  /// "mother-photo" does, is not preferred to another that fits.
  std::size_t equal_spellings = 0;
};

struct SheetRow {
  /// As a spreadsheet counts.
  std::size_t number = 0;
  /// Trimmed, and at least as many as the header has.
  std::vector<std::string> cells;
  /// There are values beyond the header, so an unquoted delimiter may have shifted the others.
  bool overflows = false;
};

/// A table as people save it: any of four delimiters, with titles, comments and blank rows.
class Sheet {
 public:
  /// The header is the row, among the first hundred, with the most cells that `specs` know.
  Sheet(const PhotoFile& file, std::string name, const std::string& encoding,
        std::span<const ColumnSpec> specs);

  const std::string& name() const { return name_; }
  const std::vector<std::string>& header() const { return header_; }

  /// The column with the best spelling. Throws when two have it.
  std::optional<std::size_t> find(const ColumnSpec& spec) const;
  /// The same, and throws when there is none.
  std::size_t require(const ColumnSpec& spec) const;
  /// Makes a column invisible to `find`.
  void hide(std::size_t column) { hidden_[column] = true; }
  /// The headers, for a message.
  std::string column_list() const;

  void for_each_row(const std::function<void(SheetRow&)>& visit) const;

 private:
  void find_header(std::span<const ColumnSpec> specs);
  /// Refuses a table that is too long before any of its rows is kept.
  void require_allowed_size() const;

  std::string name_;
  std::string text_;
  char delimiter_ = ',';
  std::size_t header_row_ = 0;
  std::vector<std::string> header_;
  std::vector<bool> hidden_;
};

/// A spec for columns that the user named.
ColumnSpec named(const ColumnSpec& spec, std::span<const std::string> names);

}  // namespace clinicface
