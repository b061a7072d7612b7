#include "generated_truth.h"

#include <algorithm>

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

GenerateSummary summary_of(const Clinic& clinic, const fs::path& table, const fs::path& links) {
  const std::vector<Link> all = true_links(clinic);
  GenerateSummary summary{table.string(), links.string(), clinic.children.size(), clinic.photos.size()};
  summary.bad_photos = summary.photos - std::ranges::count(clinic.photos, Defect::none, &ClinicPhoto::defect);
  summary.twin_pairs = std::ranges::count(all, Relation::twins, &Link::relation);
  summary.second_ids = all.size() - summary.twin_pairs;
  return summary;
}

}  // namespace clinicface
