#include "decisions.h"

#include <algorithm>
#include <map>
#include <set>

#include "clinicface/core/text.h"

namespace clinicface {
namespace {

bool is_gone(const std::string& id, const Withdrawals& withdrawals) {
  return id.empty() || withdrawals.has_id(id);
}

/// Where a links file and a column speak of the same pair, the file wins.
void drop_overruled(Decisions& decisions, const Withdrawals& withdrawals) {
  std::set<IdPair> decided;
  for (const Link& link : decisions.links) {
    decided.insert(pair_of(link));
    if (withdrawals.has_id(link.a)) decided.insert({"", link.b});
    if (withdrawals.has_id(link.b)) decided.insert({"", link.a});
  }
  std::erase_if(decisions.stated_links, [&](const StatedLink& stated) {
    return decided.contains(pair_of(stated.link)) || withdrawals.are_apart(stated.link.a, stated.link.b);
  });
}

/// Finds the rows that a correction names, by the photo's whole name or else by its file's name.
class RowFinder {
 public:
  explicit RowFinder(const Register& input) {
    for (const RegisterRow& row : input.rows) {
      const std::string name = folded_path(row.sample.photo);
      by_path_[name].push_back(&row.sample);
      by_file_[name.substr(name.rfind('/') + 1)].push_back(&row.sample);
    }
  }

  std::vector<const Sample*> find(const Correction& correction, const std::string& file) const {
    const std::string name = folded_path(correction.photo);
    const auto& index = by_path_.contains(name) ? by_path_ : by_file_;
    if (name.empty() || !index.contains(name)) return {};
    std::vector<const Sample*> rows = index.at(name);
    std::erase_if(rows, [&](const Sample* row) {
      return !correction.patient.empty() && row->patient != correction.patient;
    });
    if (std::ranges::any_of(rows, [&rows](const Sample* row) { return row->photo != rows.front()->photo; })) {
      throw InputError("{}: several photos are named {}. Write its name in full, as photos.csv has it.", file,
                       correction.photo);
    }
    return rows;
  }

 private:
  std::unordered_map<std::string, std::vector<const Sample*>> by_path_;
  std::unordered_map<std::string, std::vector<const Sample*>> by_file_;
};

std::vector<Correction> read_given_corrections(const PrepareOptions& options, const Register& input,
                                               std::vector<std::string>& warnings) {
  const RowFinder finder(input);
  std::vector<Correction> corrections;
  std::size_t unmatched = 0;
  for (const std::string& file : options.corrections) {
    for (const Correction& given : read_corrections(file, options.table.encoding)) {
      const std::vector<const Sample*> rows = finder.find(given, file);
      unmatched += rows.empty();
      for (const Sample* row : rows)
        corrections.push_back({row->photo, row->patient, given.action, given.face_number});
    }
  }
  if (unmatched > 0) {
    warnings.push_back(std::format("{} matched no photo. Write names and ids as photos.csv has them.",
                                   counted(unmatched, "correction")));
  }
  return corrections;
}

/// A photo's name gains or loses leading folders when an export is unzipped, or given through --media.
std::string present_name(const std::string& earlier, const std::set<std::string>& photos) {
  if (photos.contains(earlier)) return earlier;
  const auto is_same = [&earlier](const std::string& photo) {
    return photo.ends_with('/' + earlier) || earlier.ends_with('/' + photo);
  };
  return std::ranges::count_if(photos, is_same) == 1 ? *std::ranges::find_if(photos, is_same) : earlier;
}

std::vector<Link> read_given_links(const PrepareOptions& options, const Register& input,
                                   std::vector<std::string>& warnings) {
  std::set<std::string> known;
  for (const RegisterRow& row : input.rows) known.insert(row.sample.patient);
  for (const Link& link : input.links) known.insert(link.b);
  std::vector<Link> links;
  for (const std::string& file : options.links)
    std::ranges::move(read_links(file, options.table.encoding), std::back_inserter(links));
  const auto is_stray = [&known](const Link& link) {
    return !known.contains(link.a) || !known.contains(link.b);
  };
  if (const std::size_t strays = std::ranges::count_if(links, is_stray)) {
    warnings.push_back(
        std::format("The register lacks an id of {}. Check that a spreadsheet has not dropped leading zeros.",
                    counted(strays, "link")));
  }
  return links;
}

}  // namespace

Decisions read_decisions(const Workspace& workspace) {
  const DataFiles files(workspace);
  Decisions decisions{.stated_links = read_stated_links(workspace)};
  if (fs::exists(files.given_links)) decisions.links = read_links(files.given_links);
  if (fs::exists(files.given_corrections)) decisions.corrections = read_corrections(files.given_corrections);
  return decisions;
}

void drop_withdrawn(std::vector<Link>& links, const Withdrawals& withdrawals) {
  std::erase_if(
      links, [&](const Link& link) { return is_gone(link.a, withdrawals) || is_gone(link.b, withdrawals); });
}

void write_decisions(const Workspace& workspace, Decisions decisions, Withdrawals& withdrawals) {
  const DataFiles files(workspace);
  for (const Link& link : decisions.links) {
    if (link.relation == Relation::same || withdrawals.has_id(link.a) == withdrawals.has_id(link.b)) continue;
    withdrawals.add_apart(link.a, link.b);
    withdrawals.save();
  }
  drop_withdrawn(decisions.links, withdrawals);
  std::erase_if(decisions.corrections,
                [&](const Correction& correction) { return withdrawals.has_id(correction.patient); });
  write_if_changed(files.given_links, links_csv(decisions.links));
  write_if_changed(files.given_corrections, corrections_csv(decisions.corrections));
  write_stated_links(workspace, std::move(decisions.stated_links), withdrawals);
}

Decisions update_decisions(const Workspace& workspace, const PrepareOptions& options, const Register& input,
                           const Withdrawals& withdrawals, std::vector<std::string>& warnings) {
  const Decisions earlier = read_decisions(workspace);
  Decisions now{
      options.links.empty() ? earlier.links : read_given_links(options, input, warnings),
      options.corrections.empty() ? earlier.corrections : read_given_corrections(options, input, warnings),
      update_stated_links(earlier.stated_links, input)};
  drop_overruled(now, withdrawals);
  std::set<IdPair> linked;
  std::set<std::string> corrected;
  for (const Link& link : now.links) linked.insert(pair_of(link));
  for (const Correction& correction : now.corrections) corrected.insert(correction.photo);
  const std::size_t lost =
      std::ranges::count_if(earlier.links,
                            [&](const Link& link) { return !linked.contains(pair_of(link)); }) +
      std::ranges::count_if(earlier.corrections,
                            [&](const Correction& old) { return !corrected.contains(old.photo); });
  if (lost > 0) {
    warnings.push_back(
        std::format("The files that were given replace the remembered ones, which ends {}. To keep both, "
                    "repeat the option for each file.",
                    counted(lost, "earlier link or correction", "earlier links or corrections")));
  }
  return now;
}

std::vector<Link> links_in_force(const Decisions& decisions, const Withdrawals& withdrawals) {
  std::set<Link> distinct;
  const auto add = [&distinct](const Link& link) {
    distinct.insert({pair_of(link).first, pair_of(link).second, link.relation});
  };
  for (const Link& link : decisions.links) add(link);
  for (const StatedLink& stated : decisions.stated_links) add(stated.link);
  std::vector<Link> links(distinct.begin(), distinct.end());
  drop_withdrawn(links, withdrawals);
  return links;
}

std::set<std::string> held_ids(const Decisions& decisions, const Withdrawals& withdrawals) {
  const Identities identities(links_in_force(decisions, withdrawals),
                              [](const std::string&) { return true; });
  std::set<std::string> held;
  for (const StatedLink& stated : decisions.stated_links) {
    const auto& [a, b, relation] = stated.link;
    if (relation != Relation::same || is_gone(a, withdrawals) == is_gone(b, withdrawals)) continue;
    for (const std::string& id : identities.ids_of(is_gone(a, withdrawals) ? b : a)) held.insert(id);
  }
  return held;
}

std::vector<std::optional<Correction>> corrections_by_row(const Decisions& decisions, const Register& input) {
  std::map<std::string, std::set<std::string>> photos_of;
  for (const RegisterRow& row : input.rows) photos_of[row.sample.patient].insert(row.sample.photo);
  std::map<std::pair<std::string, std::string>, Correction> by_photo;
  for (const Correction& correction : decisions.corrections) {
    by_photo[{present_name(correction.photo, photos_of[correction.patient]), correction.patient}] =
        correction;
  }
  std::vector<std::optional<Correction>> result;
  result.reserve(input.rows.size());
  for (const RegisterRow& row : input.rows) {
    const auto found = by_photo.find({row.sample.photo, row.sample.patient});
    result.push_back(found == by_photo.end() ? std::nullopt : std::optional(found->second));
  }
  return result;
}

}  // namespace clinicface
