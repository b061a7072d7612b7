// Dates, and the other small values that come from a clinic: ids, numbers, names in order, a JPEG's tag.
#include "intake/dates.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "clinicface/core/text.h"
#include "harness.h"
#include "intake/cells.h"
#include "vision/decoders.h"

namespace clinicface::fuzz {
namespace {

using namespace std::string_literals;

std::vector<DateCell> lines_of(std::string_view text) {
  std::vector<DateCell> cells;
  for (const auto line : std::views::split(text, '\n'))
    cells.push_back({cells.size() + 1, std::string_view(line.begin(), line.end())});
  return cells;
}

void read_column(std::string_view text, const TableOptions& options) {
  const std::vector<DateCell> cells = lines_of(text);
  const std::vector<std::optional<Date>> dates = read_dates(cells, options, "the column");
  expect(dates.size() == cells.size(), "each cell has an answer");
  for (const std::optional<Date>& date : dates) {
    if (!date) continue;
    const std::string written = iso_date(date);
    expect(
        parse_iso_date(written) == date &&
            read_back([&] { return read_dates(std::vector{DateCell{1, written}}, {}, "").front(); }) == date,
        "a date reads back as it was written");
  }
}

void read_cells(std::string_view text) {
  std::vector<std::string_view> names;
  for (const auto& [row, cell] : lines_of(text)) {
    names.push_back(cell);
    if (const auto date = parse_iso_date(cell)) expect(iso_date(date) == cell, "a day has one ISO form");
    expect(std::isfinite(number_in(cell).value_or(0)), "a number is finite");
    expect(trimmed(trimmed(cell)) == trimmed(cell), "trimming once is enough");
    expect(usable_id(cell).empty() || !is_placeholder(cell), "a placeholder is no id");
    expect(cell.find(uuid_in(cell)) != std::string_view::npos, "a UUID comes from its text");
  }
  names.resize(std::min<std::size_t>(names.size(), 8));
  std::ranges::sort(names, natural_less);
  for (std::size_t a = 0; a < names.size(); ++a) {
    for (std::size_t b = a; b < names.size(); ++b) {
      expect(!natural_less(names[b], names[a]) && natural_less(names[a], names[b]) == (names[a] != names[b]),
             "the natural order is a total order");
    }
  }
}

/// EXIF's TIFF structure, in the header of a grey JPEG of 8 by 8 pixels.
void read_exif(std::string_view tiff) {
  const std::string marker = "Exif\0\0"s.append(tiff.substr(0, 60'000));
  const std::size_t length = marker.size() + 2;
  const std::string jpeg = "\xFF\xD8\xFF\xE1"s + static_cast<char>(length >> 8) + static_cast<char>(length) +
                           marker + "\xFF\xC0\0\x0B\x08\0\x08\0\x08\x01\x01\x11\0"s +
                           "\xFF\xDA\0\x08\x01\x01\0\0\x3F\0"s;
  const int orientation = read_jpeg_header(jpeg).orientation;
  expect(orientation >= 1 && orientation <= 8, "an orientation is one of eight");
}

}  // namespace

std::vector<Parser> make_parsers() {
  const std::vector<std::string> columns{
      "2025-03-04\n14/03/2025\n\nN/A", "2025-03-03T23:30:00Z\n2025-03-04T23:30:00+01:00\n2025:03:04 10:00:00",
      "Tue Mar 4 10:00:00 UTC 2025\nmar. 4 févr. 2025\n4-Mar-25",
      "20250304\n45720\n1741080000\n1741080000000"};
  return {{"dates", columns, [](std::string_view text) { read_column(text, {}); }},
          {"dates in a given order and zone",
           {"25/03/04\n2025-12-31 23:30 utc"},
           [](std::string_view text) {
             read_column(text, {.date_order = DateOrder::ymd, .utc_offset_hours = 5.75});
           }},
          {"cells",
           {"2025-03-04\n'00123\n123.0\n1,23E+11\n−5%\n#REF!\ne\u0301\u00A0",
            "2.jpg\n10.jpg\n010.jpg\nuuid:0a1b2c3d-0000-4000-8000-123456789abc"},
           read_cells},
          {"EXIF",
           {"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0"s,
            "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x08\0\0\0"s},
           read_exif}};
}

}  // namespace clinicface::fuzz
