#pragma once

#include <algorithm>
#include <compare>
#include <string>
#include <utility>
#include <vector>

#include "clinicface/dataset/withdrawals.h"
#include "clinicface/intake/register.h"
#include "clinicface/stages/workspace.h"

namespace clinicface {

using IdPair = std::pair<std::string, std::string>;
/// The same in either order.
inline IdPair pair_of(const Link& link) { return std::minmax(link.a, link.b); }

/// A link from a previous-id or twin-id column, with hashes by which its row is known in a later export.
struct StatedLink {
  /// In one that was remembered, a withdrawn id is blank.
  Link link;
  /// Of the row's id, day and file name.
  std::string row;
  /// Of its photo's path and day, which still tell when the id has been corrected. Empty without a photo.
  std::string photo;

  auto operator<=>(const StatedLink&) const = default;
};

std::vector<StatedLink> read_stated_links(const Workspace& workspace);
void write_stated_links(const Workspace& workspace, std::vector<StatedLink> links,
                        const Withdrawals& withdrawals);

/// The register's links, and the earlier ones whose rows have left it: those children are still who they
/// were. An earlier link ends when one of its rows comes back without it.
std::vector<StatedLink> update_stated_links(const std::vector<StatedLink>& earlier, const Register& input);

}  // namespace clinicface
