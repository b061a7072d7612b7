#include "sheet.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <iconv.h>

#include "clinicface/core/csv.h"
#include "clinicface/core/error.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

constexpr std::size_t max_header_row = 100;
/// Short rows are filled up to the header's width, so a small file could otherwise stand for any number.
constexpr std::size_t max_table_cells = 1'000'000'000;

std::string to_utf8(std::string bytes, const std::string& encoding, const std::string& name) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw InputError("--encoding {} is not known. Try windows-1252, UTF-16 or another name that iconv has.",
                     encoding);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  bool sound = true;
  while (in_left > 0 && sound) {
    std::array<char, 1 << 16> buffer;
    char* out = buffer.data();
    std::size_t out_left = buffer.size();
    sound = iconv(opened, &in, &in_left, &out, &out_left) != static_cast<std::size_t>(-1) || errno == E2BIG;
    text.append(buffer.data(), out);
  }
  const std::size_t good = std::min(text.find('\0'), text.size());
  if (sound && good == text.size()) return text;
  throw InputError(
      "{}, line {}: this is not {} text. Save the table as \"CSV UTF-8\", or name its encoding, as in "
      "--encoding windows-1252 or --encoding UTF-16.",
      name, std::count(text.data(), text.data() + good, '\n') + 1, encoding);
}

/// Without padding, or the marks with which a spreadsheet is told that a cell is text.
void clean(std::string& cell) {
  std::string_view text = unguarded(trimmed(cell));
  if (text.size() >= 3 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
  if (text.size() != cell.size()) cell = std::string(text);
}

bool is_spelt(std::string_view header, std::string_view spelling, bool after_group) {
  const bool may_follow_group = spelling.starts_with('*');
  spelling.remove_prefix(may_follow_group ? 1 : 0);
  if (!after_group) return squeezed(header) == spelling;
  const std::size_t group_end = header.find_last_of("-/.:");
  return may_follow_group && group_end != std::string_view::npos &&
         squeezed(header.substr(group_end + 1)) == spelling;
}

bool is_rival(std::string_view header, const ColumnSpec& spec) {
  return std::ranges::any_of(std::span(spec.spellings).first(spec.equal_spellings),
                             [header](const std::string& spelling) {
                               return is_spelt(header, spelling, false) || is_spelt(header, spelling, true);
                             });
}

bool is_known(std::string_view header, std::span<const ColumnSpec> specs) {
  const std::string whole = squeezed(header);
  const std::string after_group = '*' + squeezed(header.substr(header.find_last_of("-/.:") + 1));
  return std::ranges::any_of(specs, [&](const ColumnSpec& spec) {
    return std::ranges::any_of(spec.spellings, [&](std::string_view spelling) {
      return spelling == after_group || spelling.substr(spelling.starts_with('*') ? 1 : 0) == whole;
    });
  });
}

std::size_t filled(const std::vector<std::string>& cells) {
  return cells.size() - std::ranges::count(cells, std::string());
}

/// A comment, or KoboToolbox's row of tags.
bool is_remark(const std::vector<std::string>& cells) {
  return std::ranges::all_of(cells,
                             [](const std::string& cell) { return cell.empty() || cell.starts_with('#'); });
}

}  // namespace

std::string squeezed(std::string_view text) {
  std::string word = lower_case(text);
  for (std::size_t at = 0; (at = word.find("\xC2\xA0", at)) != std::string::npos;)
    word[at] = word[at + 1] = ' ';
  std::erase_if(word, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return word;
}

ColumnSpec named(const ColumnSpec& spec, std::span<const std::string> names) {
  ColumnSpec result{spec.purpose, spec.option};
  for (const std::string& name : names) result.spellings.push_back('*' + squeezed(name));
  return result;
}

Sheet::Sheet(const PhotoFile& file, std::string name, const std::string& encoding,
             std::span<const ColumnSpec> specs)
    : name_(std::move(name)) {
  if (file.status().bytes > max_table_bytes) {
    throw InputError("{} is larger than the limit of {} bytes for a table. Divide it.", name_,
                     max_table_bytes);
  }
  std::string bytes = file.read();
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError("{} is a workbook, not a text table. Save its sheet as \"CSV UTF-8\".", name_);
  }
  text_ = to_utf8(std::move(bytes), encoding, name_);
  find_header(specs);
  if (header_.empty()) throw InputError("{} is empty. Give a table that has a header and rows.", name_);
  hidden_.assign(header_.size(), false);
  require_allowed_size();
}

void Sheet::require_allowed_size() const {
  const std::size_t line_ends = std::ranges::count(text_, '\n') + std::ranges::count(text_, '\r');
  if (line_ends < std::min(max_csv_rows, max_table_cells / header_.size())) return;
  // The parser refuses too many rows itself.
  parse_csv(text_, delimiter_, name_, [this](std::vector<std::string>&, std::size_t row) {
    if (row * header_.size() <= max_table_cells) return;
    throw InputError("{} is past the limit of {} cells, with {} columns in each row. Divide it.", name_,
                     max_table_cells, header_.size());
  });
}

void Sheet::find_header(std::span<const ColumnSpec> specs) {
  struct SeenEnough {};
  std::pair<std::size_t, std::size_t> best;
  std::exception_ptr failure;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    try {
      parse_csv(text_, delimiter, name_, [&](std::vector<std::string>& cells, std::size_t row) {
        if (row > max_header_row) throw SeenEnough();
        std::ranges::for_each(cells, clean);
        if (is_remark(cells)) return;
        const std::pair<std::size_t, std::size_t> merit(
            std::ranges::count_if(cells, [specs](const std::string& cell) { return is_known(cell, specs); }),
            filled(cells));
        // Among rows that are known alike, a later one must be far wider to be the header under a title.
        if (merit.first < best.first || (merit.first == best.first && merit.second < 2 * best.second)) return;
        best = merit;
        delimiter_ = delimiter;
        header_row_ = row;
        header_ = cells;
      });
    } catch (const SeenEnough&) {
      continue;
    } catch (const InputError&) {
      // A wrong delimiter may fail. With the right one, the fault comes back when the rows are read.
      failure = std::current_exception();
    }
  }
  if (header_.empty() && failure) std::rethrow_exception(failure);
}

std::optional<std::size_t> Sheet::find(const ColumnSpec& spec) const {
  for (const std::string& spelling : spec.spellings) {
    for (const bool after_group : {false, true}) {
      std::vector<std::size_t> found;
      for (std::size_t i = 0; i < header_.size(); ++i) {
        if (!hidden_[i] && !header_[i].empty() && is_spelt(header_[i], spelling, after_group))
          found.push_back(i);
      }
      if (found.size() == 1 && after_group) {
        for (std::size_t i = 0; i < header_.size(); ++i) {
          if (!hidden_[i] && i != found.front() && is_rival(header_[i], spec)) found.push_back(i);
        }
      }
      if (found.size() == 1) return found.front();
      if (found.empty()) continue;
      const bool can_be_named =
          !spec.option.empty() && squeezed(header_[found[0]]) != squeezed(header_[found[1]]);
      throw InputError(
          "{}: the columns \"{}\" and \"{}\" could both be the {}. {}", name_, header_[found[0]],
          header_[found[1]], spec.purpose,
          can_be_named ? "Say which with " + spec.option + "." : "Rename one, or use --ignore-column.");
    }
  }
  return std::nullopt;
}

std::size_t Sheet::require(const ColumnSpec& spec) const {
  if (const std::optional<std::size_t> column = find(spec)) return *column;
  throw InputError(
      "{} has no column for the {}. Its columns are {}. {}", name_, spec.purpose, column_list(),
      spec.option.empty() ? "Add one of that name." : "Name the right one with " + spec.option + ".");
}

std::string Sheet::column_list() const {
  constexpr std::size_t most_shown = 30;
  std::vector<std::string> shown;
  for (const std::string& name : std::span(header_).first(std::min(header_.size(), most_shown))) {
    shown.push_back('"' + name.substr(0, 80) + '"');
  }
  return joined(shown) + (header_.size() > most_shown ? " and more" : "");
}

void Sheet::for_each_row(const std::function<void(SheetRow&)>& visit) const {
  parse_csv(text_, delimiter_, name_, [&](std::vector<std::string>& cells, std::size_t number) {
    if (number <= header_row_) return;
    std::ranges::for_each(cells, clean);
    // Tables that were pasted together repeat their header.
    if (is_remark(cells) || cells == header_) return;
    while (cells.back().empty()) cells.pop_back();
    SheetRow row{number, std::move(cells)};
    row.overflows = row.cells.size() > header_.size();
    row.cells.resize(header_.size());
    visit(row);
  });
}

}  // namespace clinicface
