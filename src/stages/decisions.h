#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clinicface/dataset/withdrawals.h"
#include "clinicface/intake/register.h"
#include "clinicface/intake/review_files.h"
#include "clinicface/stages/prepare.h"
#include "prepared.h"
#include "stated_links.h"

namespace clinicface {

inline constexpr std::string_view held_reason = "linked_to_withdrawn";

/// What people have decided about ids and photos.
struct Decisions {
  std::vector<Link> links;
  /// Each names its photo in full, and its patient.
  std::vector<Correction> corrections;
  /// Those of the tables' columns that `links` does not overrule. Nobody has checked them.
  std::vector<StatedLink> stated_links;
};

/// Those that the workspace remembers.
Decisions read_decisions(const Workspace& workspace);
/// Remembers them, without any that concern a withdrawn child. Of those, the withdrawals keep what tells the
/// child from another, whom a previous-id column would otherwise withdraw too.
void write_decisions(const Workspace& workspace, Decisions decisions, Withdrawals& withdrawals);

/// The remembered decisions, with each kind replaced by the options' files if there are any.
Decisions update_decisions(const Workspace& workspace, const PrepareOptions& options, const Register& input,
                           const Withdrawals& withdrawals, std::vector<std::string>& warnings);

/// The links of both sources, without those of withdrawn children.
std::vector<Link> links_in_force(const Decisions& decisions, const Withdrawals& withdrawals);

/// The ids that a previous-id column joins to a withdrawn child. Such a cell may be mistyped, so they are
/// left out until a person decides, and nothing of theirs is blocked or forgotten.
std::set<std::string> held_ids(const Decisions& decisions, const Withdrawals& withdrawals);

/// The correction for each row.
std::vector<std::optional<Correction>> corrections_by_row(const Decisions& decisions, const Register& input);

void drop_withdrawn(std::vector<Link>& links, const Withdrawals& withdrawals);

}  // namespace clinicface
