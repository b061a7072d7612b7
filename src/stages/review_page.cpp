#include "review_page.h"

#include <algorithm>
#include <map>

#include "clinicface/core/text.h"
#include "clinicface/report/page.h"
#include "clinicface/vision/image.h"
#include "decisions.h"

namespace clinicface {
namespace {

/// Keeps the page small enough to open. photos.csv lists every row.
constexpr std::size_t max_shown_in_a_section = 1000;

Section section_for(std::string_view title, std::size_t count) {
  static const std::map<std::string_view, std::string> advice{
      {"several_faces", "Keep the patient's face by its number, or use --faces largest for all."},
      {"face_outside_photo", "An eye, the nose or a mouth corner lies beyond the edge."},
      {"cut_off", "The file is incomplete or damaged. Download it again."},
      {"file_missing", "If the photos are in another folder or a zip, name that with --media."},
      {"ambiguous_file", "Several files have this name. Use --folder-column or --media."},
      {"unusable_id", "The id is blank, a placeholder, or a number that a spreadsheet has rounded."},
      {"malformed_row", "The row has more cells than the header."},
      {"duplicate", "The same child has an identical photo, which was kept."},
      {held_reason,
       "A previous id says that this patient is a child who was withdrawn. If so, run forget with this id. "
       "If it is mistyped, correct the row or link the two ids as different, and the photos come back."},
      {"shared_photo",
       "Each is filed under several ids, which now share a split. Link the ids if they are one child, "
       "and otherwise drop the wrong row."}};
  Section section{.title = std::format("{}: {}", title, counted(count, "photo")),
                  .tables = {{.header = {"Photo", "Patient", "Date"}}}};
  if (advice.contains(title)) section.paragraphs.push_back(advice.at(title));
  if (count > max_shown_in_a_section) {
    section.paragraphs.push_back(
        std::format("The first {} are shown, and photos.csv lists all.", max_shown_in_a_section));
  }
  return section;
}

/// Empty for a file that gave no pixels.
std::optional<Picture> picture_of(const PhotoRecord& row, const CropStore& store) {
  const CropStore::Entry* entry = store.find(row.crop_key);
  if (entry == nullptr || std::ranges::all_of(entry->crop, [](std::uint8_t level) { return level == 0; }))
    return std::nullopt;
  return Picture{encode_jpeg(view_of(entry->crop), 80),
                 std::format("{}\n{} {}", row.sample.photo, row.sample.patient, iso_date(row.sample.date))};
}

Section section_of(std::string_view title, std::span<const std::size_t> rows, const PhotoTable& table,
                   const CropStore& store) {
  Section section = section_for(title, rows.size());
  for (const std::size_t index : rows.first(std::min(rows.size(), max_shown_in_a_section))) {
    const PhotoRecord& row = table.rows[index];
    if (std::optional<Picture> picture = picture_of(row, store)) {
      section.cards.push_back({.pictures = {std::move(*picture)}});
    } else {
      section.tables.front().rows.push_back(
          {{row.sample.photo}, {row.sample.patient}, {iso_date(row.sample.date)}});
    }
  }
  return section;
}

}  // namespace

std::string review_page(const PhotoTable& table, const SharedPhotos& shared, const CropStore& store) {
  std::map<std::string_view, std::vector<std::size_t>> by_title;
  for (const std::vector<std::size_t>& rows : shared)
    std::ranges::copy(rows, std::back_inserter(by_title["shared_photo"]));
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const PhotoRecord& row = table.rows[i];
    if (!row.kept() && row.reason != withdrawn_reason) by_title[row.reason].push_back(i);
  }
  if (by_title.empty()) return "";
  Page page{.title = "Photos to review",
            .subtitle =
                "To overrule a decision, give prepare --corrections a table with the columns photo, action "
                "(keep or drop) and face (its number here).",
            .warnings = {"This page shows patients' faces and ids. Do not share it."}};
  for (const auto& [title, rows] : by_title) page.sections.push_back(section_of(title, rows, table, store));
  return page_html(page);
}

}  // namespace clinicface
