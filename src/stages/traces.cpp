#include "traces.h"

#include <algorithm>

#include "clinicface/stages/embed.h"
#include "decisions.h"
#include "saved_crops.h"

namespace clinicface {
namespace {

bool has_cell(std::string_view text, std::string_view cell) {
  const auto is_edge = [text](std::size_t at) {
    return at >= text.size() || std::string_view(",;\t\r\n\"' ").find(text[at]) != std::string_view::npos;
  };
  for (std::size_t at = text.find(cell); at != std::string_view::npos; at = text.find(cell, at + 1)) {
    if (is_edge(at - 1) && is_edge(at + cell.size())) return true;
  }
  return false;
}

}  // namespace

StrayFiles find_stray_files(const Workspace& workspace, std::span<const std::string> ids) {
  const DataFiles files(workspace);
  const std::vector own{files.crops,
                        files.state,
                        workspace.cache(),
                        workspace.private_pages(),
                        workspace.photo_table(),
                        workspace.split_table()};
  StrayFiles found;
  for (fs::recursive_directory_iterator entry(workspace.root()); entry != end(entry); ++entry) {
    const fs::path& path = entry->path();
    const bool is_own = std::ranges::find(own, path) != own.end();
    if (is_own) entry.disable_recursion_pending();
    if (is_own || path.extension() != ".csv" || !entry->is_regular_file()) continue;
    const MappedFile file(path);
    const std::string_view text = file.bytes();
    if (std::ranges::none_of(ids, [text](const std::string& id) { return has_cell(text, id); })) continue;
    const fs::path array = fs::path(path).replace_extension(".npy");
    if (is_embedding_table(path)) {
      if (fs::exists(array)) found.embeddings.push_back(array);
      found.embeddings.push_back(path);
    } else {
      // The stages' own results are numbers, of which one may spell a short id.
      const fs::path top = workspace.root() / *path.lexically_relative(workspace.root()).begin();
      if (top != workspace.runs() && top != workspace.report() && top != workspace.release())
        found.others.push_back(path);
    }
  }
  return found;
}

void withdraw(const Workspace& workspace, std::span<const std::string> ids, Withdrawals& withdrawals) {
  const DataFiles files(workspace);
  for (const std::string& id : ids) withdrawals.add_id(id);
  withdrawals.save();
  const auto is_withdrawn = [&withdrawals](const std::string& id) { return withdrawals.has_id(id); };

  fs::remove_all(workspace.cache());
  fs::remove_all(workspace.private_pages());
  for (const fs::path& path : find_stray_files(workspace, ids).embeddings) fs::remove(path);
  remove_saved_crops(workspace, is_withdrawn);
  write_decisions(workspace, read_decisions(workspace), withdrawals);
  Splits history = read_split_history(workspace);
  if (std::erase_if(history, [&](const auto& entry) { return is_withdrawn(entry.first); }) > 0) {
    write_file(files.split_history, splits_csv(history));
  }
  fs::remove(workspace.split_table());
  // A write that was killed leaves its part behind.
  for (const fs::path& folder : {workspace.root(), files.state}) {
    for (const fs::path& path : fs::directory_iterator(folder)) {
      for (const char* ending : {".csv.part", ".npy.part", ".staged", ".staged.part"}) {
        if (path.filename().string().ends_with(ending)) fs::remove(path);
      }
    }
  }
}

}  // namespace clinicface
