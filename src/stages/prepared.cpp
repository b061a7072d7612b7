#include "prepared.h"

#include <algorithm>

#include "clinicface/core/csv.h"
#include "clinicface/core/fingerprint.h"

namespace clinicface {
namespace {

constexpr int prepared_format = 1;

std::string fingerprint_of(std::string_view table, std::string_view links) {
  return Fingerprint().add(table).add(links).hex();
}

Json read_seal(const Workspace& workspace) {
  const DataFiles files(workspace);
  settle_write(std::vector{workspace.photo_table(), files.links, files.seal});
  return fs::exists(files.seal) ? read_versioned_json(files.seal, prepared_format) : Json::object();
}

}  // namespace

bool file_holds(const fs::path& path, std::string_view contents) {
  return fs::exists(path) && MappedFile(path).bytes() == contents;
}

bool write_if_changed(const fs::path& path, std::string_view contents) {
  if (file_holds(path, contents)) return false;
  write_file(path, contents);
  return true;
}

bool write_if_changed(std::span<const FileContents> files) {
  if (std::ranges::all_of(files, [](const FileContents& file) { return file_holds(file.path, file.bytes); }))
    return false;
  write_together(files);
  return true;
}

Prepared read_prepared(const Workspace& workspace) {
  const Json seal = read_seal(workspace);
  const DataFiles files(workspace);
  const std::string remedy = std::format("Run: clinicface prepare PHOTOS -w {}", workspace.root().string());
  if (!fs::exists(workspace.photo_table()) || !fs::exists(files.links)) {
    throw InputError("{} has no prepared photos. {}", workspace.root().string(), remedy);
  }
  if (seal.value("fingerprint", "") !=
      fingerprint_of(MappedFile(workspace.photo_table()).bytes(), read_file(files.links))) {
    throw InputError(
        "{} was edited, or the command that wrote it was cut short. Changes belong in a corrections file. {}",
        workspace.photo_table().string(), remedy);
  }
  Prepared prepared{read_photo_table(workspace.photo_table())};
  for (const std::vector<std::string>& cells : read_csv(files.links).rows) {
    prepared.links.push_back({cells.at(0), cells.at(1), parse_enum<Relation>(cells.at(2))});
  }
  return prepared;
}

bool write_prepared(const Workspace& workspace, const Prepared& prepared) {
  const DataFiles files(workspace);
  const std::string table = photo_table_csv(prepared.table);
  const std::string links = links_csv(prepared.links);
  const Json seal{{"format", prepared_format},
                  {"fingerprint", fingerprint_of(table, links)},
                  {"kept", std::ranges::count_if(prepared.table.rows, &PhotoRecord::kept)},
                  {"groups", prepared.table.group_names}};
  return write_if_changed(std::vector<FileContents>{
      {workspace.photo_table(), table}, {files.links, links}, {files.seal, json_text(seal)}});
}

KeptBefore kept_before(const Workspace& workspace) {
  const Json seal = read_seal(workspace);
  return {seal.value("kept", std::size_t{0}), seal.value("groups", std::vector<std::string>())};
}

void drop_unused_crops(CropStore& store, const PhotoTable& table) {
  std::unordered_set<std::string> keys;
  for (const PhotoRecord& row : table.rows) keys.insert(row.crop_key);
  store.retain(keys);
}

Splits read_split_history(const Workspace& workspace) {
  const fs::path path = DataFiles(workspace).split_history;
  return fs::exists(path) ? read_splits(path) : Splits();
}

std::optional<Splits> settled_splits(const Workspace& workspace, const PhotoTable& table,
                                     const Identities& identities) {
  SplitPlan plan = plan_split(table, identities, read_split_history(workspace), {}, 0);
  if (plan.added > 0 || plan.moved > 0) return std::nullopt;
  return std::move(plan.splits);
}

}  // namespace clinicface
