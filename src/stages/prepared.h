#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clinicface/core/staging.h"
#include "clinicface/dataset/crop_store.h"
#include "clinicface/dataset/photo_table.h"
#include "clinicface/dataset/split_plan.h"
#include "clinicface/stages/workspace.h"

namespace clinicface {

/// What `prepare`, `split` and `forget` keep in a workspace besides their two tables.
struct DataFiles {
  explicit DataFiles(const Workspace& workspace)
      : crops(workspace.root() / "crops"), state(workspace.root() / "state") {}

  fs::path crops;
  fs::path state;
  /// Vouches for photos.csv and `links`.
  fs::path seal = state / "prepared.json";
  /// Every link in force, wherever it came from.
  fs::path links = state / "links.csv";
  fs::path given_links = state / "given-links.csv";
  /// From the tables' columns, in this export or an earlier one.
  fs::path stated_links = state / "stated-links.csv";
  fs::path given_corrections = state / "given-corrections.csv";
  /// The hash of each photo's contents by its file's stamp, so that an unchanged file is not read.
  fs::path photo_hashes = state / "photo-hashes.csv";
  /// Where --save-crops has put each patient's PNGs.
  fs::path saved_crops = state / "saved-crops.csv";
  /// The split of every id that ever had one, and the settings of the first draw.
  fs::path split_history = state / "splits.csv";
  fs::path split_settings = state / "split.json";
  fs::path withdrawals = state / "withdrawn.json";
};

/// The result of `prepare`.
struct Prepared {
  PhotoTable table;
  std::vector<Link> links;
};

/// Throws when `prepare` has not finished, or its files have been edited since.
Prepared read_prepared(const Workspace& workspace);
/// False when the files already held just this.
bool write_prepared(const Workspace& workspace, const Prepared& prepared);

/// What the last `prepare` kept.
struct KeptBefore {
  std::size_t photos = 0;
  std::vector<std::string> group_names;
};
KeptBefore kept_before(const Workspace& workspace);

/// Removes from the crop store whatever the table does not name.
void drop_unused_crops(CropStore& store, const PhotoTable& table);

Splits read_split_history(const Workspace& workspace);
/// What split.csv should hold. Empty when `split` has to run first.
std::optional<Splits> settled_splits(const Workspace& workspace, const PhotoTable& table,
                                     const Identities& identities);

bool file_holds(const fs::path& path, std::string_view contents);
/// False when the file already held `contents`.
bool write_if_changed(const fs::path& path, std::string_view contents);
/// The same for files that belong together.
bool write_if_changed(std::span<const FileContents> files);

}  // namespace clinicface
