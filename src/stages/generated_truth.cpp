#include "generated_truth.h"

#include <algorithm>

#include "clinicface/core/fingerprint.h"

namespace clinicface {

std::vector<Link> true_links(const Clinic& clinic) {
  std::vector<Link> links;
  for (std::size_t i = 0; i < clinic.children.size(); ++i) {
    const Child& child = clinic.children[i];
    if (child.second) links.push_back({child.first.id, child.second->id, Relation::same});
    if (child.twin > i)
      links.push_back({child.first.id, clinic.children[*child.twin].first.id, Relation::twins});
  }
  return links;
}

Prepared perfectly_prepared(const Clinic& clinic) {
  // One crop's pixels stand for the way of drawing.
  const std::string drawing = Fingerprint()
                                  .add(clinic.children.size())
                                  .add(clinic.photos.size())
                                  .add(bytes_of(draw_crop(clinic, 0)))
                                  .hex();
  PhotoTable table{{"sex", "age_band", "site"}};
  for (const ClinicPhoto& photo : clinic.photos) {
    const Child& child = clinic.children[photo.child];
    PhotoRecord& row = table.rows.emplace_back();
    row.sample = {.photo = photo.file,
                  .patient = clinic.filed_under(photo).id,
                  .date = photo.date,
                  .groups = {child.sex, child.age_band, child.site}};
    if (photo.defect == Defect::none) {
      row.crop_key = Fingerprint().add(drawing).add(photo.file).hex();
    } else {
      row.reason = enum_name(photo.defect);
    }
  }
  return {std::move(table), true_links(clinic)};
}

GenerateSummary summary_of(const Clinic& clinic, const fs::path& table, const fs::path& links) {
  const std::vector<Link> all = true_links(clinic);
  GenerateSummary summary{table.string(), links.string(), clinic.children.size(), clinic.photos.size()};
  summary.bad_photos = summary.photos - std::ranges::count(clinic.photos, Defect::none, &ClinicPhoto::defect);
  summary.twin_pairs = std::ranges::count(all, Relation::twins, &Link::relation);
  summary.second_ids = all.size() - summary.twin_pairs;
  return summary;
}

}  // namespace clinicface
