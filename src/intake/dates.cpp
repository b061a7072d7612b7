#include "dates.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cells.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

namespace chrono = std::chrono;

/// The day that a cell gives under dmy, mdy and ymd.
using Readings = std::array<std::optional<Date>, 3>;

constexpr std::array<std::string_view, 24> month_names{
    "january",   "february", "march",    "april",    "may",       "june",    "july",     "august",
    "september", "october",  "november", "december", "janvier",   "février", "mars",     "avril",
    "mai",       "juin",     "juillet",  "août",     "septembre", "octobre", "novembre", "décembre"};

struct Parts {
  /// Before any time of day.
  std::vector<std::string_view> numbers;
  int month = 0;
  /// Set for a time in UTC.
  std::optional<chrono::minutes> utc_time;
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 128; }
int value_of(std::string_view digits) { return parse_number<int>(digits).value_or(0); }

int month_named(std::string_view word) {
  const auto found = std::ranges::find_if(month_names, [word](auto name) { return name.starts_with(word); });
  return word.size() < 3 || found == month_names.end()
             ? 0
             : static_cast<int>(found - month_names.begin()) % 12 + 1;
}

/// `text` is in lower case.
Parts parts_of(std::string_view text) {
  Parts parts;
  const bool in_utc = text.ends_with('z') || text.ends_with("utc") || text.ends_with("+00:00");
  bool in_time = false;
  while (!text.empty()) {
    const auto kind = is_digit(text.front()) ? is_digit : is_letter;
    const std::string_view token = text.substr(0, std::ranges::find_if_not(text, kind) - text.begin());
    text.remove_prefix(std::max<std::size_t>(token.size(), 1));
    if (kind == is_letter) {
      // The last one counts, since French shortens Tuesday to "mar.".
      if (const int month = month_named(token); month != 0) parts.month = month;
    } else if (!in_time && text.starts_with(':')) {
      in_time = true;
      if (in_utc) parts.utc_time = chrono::minutes(60L * value_of(token) + value_of(text.substr(1, 2)));
    } else if (!in_time || (parts.month != 0 && parts.numbers.size() == 1 && token.size() == 4)) {
      // Some programs put the year after the time.
      parts.numbers.push_back(token);
    }
  }
  return parts;
}

std::optional<Date> date_of(std::string_view year, int month, std::string_view day) {
  int number = value_of(year);
  if (year.size() == 2) number += number < 70 ? 2000 : 1900;
  return make_date(number, month, value_of(day));
}

/// A spreadsheet shows a zero as a day of 1899 or 1900.
bool is_credible(Date date) {
  return date >= Date(chrono::year(1901) / 1 / 1) && date < Date(chrono::year(2200) / 1 / 1);
}

chrono::minutes offset_of(const TableOptions& options) {
  return chrono::minutes(std::lround(60 * options.utc_offset_hours));
}

/// 20250304, a spreadsheet's serial number, or seconds or milliseconds since 1970.
std::optional<Date> compact_date(std::string_view digits, const TableOptions& options) {
  if (digits.size() == 8 || digits.size() == 14) {
    return date_of(digits.substr(0, 4), value_of(digits.substr(4, 2)), digits.substr(6, 2));
  }
  if (digits.size() == 5) return *make_date(1899, 12, 30) + chrono::days(value_of(digits));
  if (digits.size() != 10 && digits.size() != 13) return std::nullopt;
  const chrono::seconds since_1970(parse_number<long long>(digits.substr(0, 10)).value_or(0));
  return chrono::floor<chrono::days>(chrono::sys_seconds(since_1970) + offset_of(options));
}

Readings readings_of(const Parts& parts, bool may_start_with_short_year, const TableOptions& options) {
  const auto only = [](std::optional<Date> date) { return Readings{date, date, date}; };
  const std::vector<std::string_view>& n = parts.numbers;
  if (parts.month != 0) {
    if (n.size() < 2) return {};
    return only(n[0].size() == 4 ? date_of(n[0], parts.month, n[1]) : date_of(n[1], parts.month, n[0]));
  }
  if (!n.empty() && n[0].size() > 4) return only(compact_date(n[0], options));
  if (n.size() < 3) return {};
  const std::optional<Date> year_first = date_of(n[0], value_of(n[1]), n[2]);
  if (n[0].size() == 4) return only(year_first);
  return {date_of(n[2], value_of(n[1]), n[0]), date_of(n[2], value_of(n[0]), n[1]),
          may_start_with_short_year ? year_first : std::nullopt};
}

Readings read_cell(std::string_view cell, const TableOptions& options) {
  std::string text = lower_case(cell);
  // Cameras write 2025:03:04.
  if (text.size() > 7 && text[4] == ':' && text[7] == ':') text[4] = text[7] = '-';
  const Parts parts = parts_of(text);
  const bool short_year = options.date_order == DateOrder::ymd || text.substr(0, 3).ends_with('-');
  Readings readings = readings_of(parts, short_year, options);
  for (std::optional<Date>& date : readings) {
    if (date && parts.utc_time)
      date = chrono::floor<chrono::days>(*date + *parts.utc_time + offset_of(options));
    if (date && (!is_credible(*date) || parts.utc_time > chrono::days(1))) date.reset();
  }
  return readings;
}

bool is_date(const Readings& readings) { return readings[0] || readings[1] || readings[2]; }

/// The one order under which every date of the column reads, or any of several that agree.
std::size_t infer_order(std::span<const Readings> readings, std::span<const DateCell> cells,
                        std::string_view column) {
  std::vector<std::size_t> orders{0, 1, 2};
  std::size_t deciding = 0;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (!is_date(readings[i])) continue;
    if (std::erase_if(orders, [&](std::size_t order) { return !readings[i][order]; }) == 0) continue;
    if (orders.empty()) {
      throw InputError(
          "{}: the dates put day and month in different orders (row {}: {}; row {}: {}). Correct them, or "
          "say which is meant with --date-order dmy or --date-order mdy, which rejects the others.",
          column, cells[deciding].row, cells[deciding].text, cells[i].row, cells[i].text);
    }
    deciding = i;
  }
  constexpr std::array<std::string_view, 3> words{"day-first", "month-first", "year-first"};
  const auto option = [](std::size_t order) { return enum_name(static_cast<DateOrder>(order + 1)); };
  for (std::size_t i = 0; i < readings.size(); ++i) {
    for (const std::size_t other : orders) {
      if (readings[i][other] == readings[i][orders.front()]) continue;
      throw InputError(
          "{}: every date reads both {} and {} (row {}: {}). Say which with --date-order {} or --date-order "
          "{}.",
          column, words[orders.front()], words[other], cells[i].row, cells[i].text, option(orders.front()),
          option(other));
    }
  }
  return orders.front();
}

}  // namespace

std::vector<std::optional<Date>> read_dates(std::span<const DateCell> cells, const TableOptions& options,
                                            std::string_view column) {
  require_setting(std::abs(options.utc_offset_hours) <= 14, "utc_offset_hours", options.utc_offset_hours,
                  "from -14 to 14");
  std::vector<Readings> readings;
  readings.reserve(cells.size());
  for (const DateCell& cell : cells) readings.push_back(read_cell(cell.text, options));
  const auto first = std::ranges::find_if_not(cells, is_placeholder, &DateCell::text);
  if (first != cells.end() && std::ranges::none_of(readings, is_date)) {
    throw InputError(
        "{} holds no date that can be read (row {}: {}). Name another column with --date-column, or leave "
        "this one out with --ignore-column.",
        column, first->row, first->text.substr(0, 80));
  }
  const std::size_t order = options.date_order == DateOrder::auto_
                                ? infer_order(readings, cells, column)
                                : static_cast<std::size_t>(options.date_order) - 1;
  std::vector<std::optional<Date>> dates;
  dates.reserve(cells.size());
  for (const Readings& reading : readings) dates.push_back(reading[order]);
  return dates;
}

}  // namespace clinicface
