#pragma once

#include <span>

#include "form_export.h"
#include "form_table.h"

namespace clinicface {

/// CommCare ties a repeat's rows to their form by row numbers, which start again in each export. This gives
/// such rows the keys that ODK's have. Throws when it is not clear which table a repeat belongs to.
void key_numbered_repeats(std::span<FormTable> tables, std::span<const TableSource> sources);

}  // namespace clinicface
