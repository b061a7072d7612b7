#include "stated_links.h"

#include <set>
#include <unordered_set>

#include "clinicface/core/csv.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/intake/review_files.h"
#include "prepared.h"

namespace clinicface {
namespace {

std::string hash_text(std::string_view text) { return std::format("h{:016x}", stable_hash(text)); }

/// A photo's path gains or loses leading folders when an export is unzipped, so only its end counts.
std::string row_hash(const Sample& sample) {
  const std::string path = folded_path(sample.photo);
  return hash_text(
      std::format("{}\n{}\n{}", sample.patient, iso_date(sample.date), path.substr(path.rfind('/') + 1)));
}

std::string photo_hash(const Sample& sample) {
  return sample.photo.empty() ? "" : hash_text(iso_date(sample.date) + folded_path(sample.photo));
}

}  // namespace

std::vector<StatedLink> read_stated_links(const Workspace& workspace) {
  const fs::path path = DataFiles(workspace).stated_links;
  std::vector<StatedLink> links;
  if (!fs::exists(path)) return links;
  for (const std::vector<std::string>& cells : read_csv(path).rows)
    links.push_back(
        {{cells.at(0), cells.at(1), parse_enum<Relation>(cells.at(2))}, cells.at(3), cells.at(4)});
  return links;
}

void write_stated_links(const Workspace& workspace, std::vector<StatedLink> links,
                        const Withdrawals& withdrawals) {
  CsvWriter csv;
  csv.texts(link_columns).text("row").text("photo").end_row();
  for (auto& [link, row, photo] : links) {
    for (std::string* id : {&link.a, &link.b}) {
      if (withdrawals.has_id(*id)) id->clear();
    }
    const int known = static_cast<int>(!link.a.empty()) + static_cast<int>(!link.b.empty());
    if (known < (link.relation == Relation::same ? 1 : 2)) continue;
    csv.text(link.a).text(link.b).text(enum_name(link.relation)).text(row).text(photo).end_row();
  }
  write_if_changed(DataFiles(workspace).stated_links, csv.str());
}

std::vector<StatedLink> update_stated_links(const std::vector<StatedLink>& earlier, const Register& input) {
  std::set<StatedLink> links;
  std::unordered_set<std::string> present;
  std::set<IdPair> superseded;
  for (const RegisterRow& row : input.rows) {
    const StatedLink place{.row = row_hash(row.sample), .photo = photo_hash(row.sample)};
    present.insert({place.row, place.photo});
    for (const Link& link : row.links) {
      links.insert({link, place.row, place.photo});
      superseded.insert(pair_of(link));
    }
  }
  present.erase("");
  for (const StatedLink& old : earlier) {
    if (present.contains(old.row) || present.contains(old.photo)) superseded.insert(pair_of(old.link));
  }
  for (const StatedLink& old : earlier) {
    if (!superseded.contains(pair_of(old.link))) links.insert(old);
  }
  return {links.begin(), links.end()};
}

}  // namespace clinicface
