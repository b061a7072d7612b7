#include "listing.h"

#include <algorithm>
#include <fstream>
#include <ranges>
#include <set>

#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "clinicface/core/text.h"
#include "zip_archive.h"

namespace clinicface {
namespace {

constexpr std::size_t max_zip_name_bytes = 4096;
constexpr std::size_t max_zip_depth = 64;

/// True of ".." too, so that no name in a zip leads out of it.
bool is_hidden(const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; }

class FolderWalk {
 public:
  explicit FolderWalk(const fs::path& root) : root_(root) { walk(root, ""); }

  std::vector<ListedFile> files;

 private:
  void walk(const fs::path& folder, const std::string& prefix) {
    // Links are followed, so a folder may be reached again from inside itself.
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (fs::exists(folder / "workspace.json", error) || !open_folders_.insert(real).second) return;
    const fs::directory_iterator entries(folder, error);
    if (error && prefix.empty())
      throw InputError("cannot read {}: {}. Check the path.", folder.string(), error.message());
    for (const fs::directory_entry& entry : entries) {
      if (++seen_ > max_listed_files) {
        throw InputError("{} holds more than {} files. Name the photos' own folder with --media.",
                         root_.string(), max_listed_files);
      }
      const std::string name = entry.path().filename().string();
      if (is_hidden(name)) continue;
      if (entry.is_directory(error)) walk(entry.path(), prefix + name + '/');
      if (entry.is_regular_file(error)) files.push_back({prefix + name, {entry.path()}});
    }
    open_folders_.erase(real);
  }

  fs::path root_;
  std::set<fs::path> open_folders_;
  std::size_t seen_ = 0;
};

std::vector<ListedFile> list_zip(const fs::path& path) {
  const auto archive = std::make_shared<ZipArchive>(path);
  std::vector<ListedFile> files;
  std::uint64_t entry = 0;
  for (std::string& name : archive->names()) {
    std::ranges::replace(name, '\\', '/');
    const std::vector<std::string> parts = path_parts(name);
    if (entry >= max_listed_files || name.size() > max_zip_name_bytes || parts.size() > max_zip_depth) {
      throw InputError(
          "{} is past the limit of {} files, {} levels of folders or {} bytes a name. Zip only the export.",
          path.string(), max_listed_files, max_zip_depth, max_zip_name_bytes);
    }
    if (!name.ends_with('/') && !parts.empty() && std::ranges::none_of(parts, is_hidden)) {
      files.push_back({joined(parts, "/"), {path, archive, entry}});
    }
    ++entry;
  }
  return files;
}

}  // namespace

bool is_zip(const fs::path& path) {
  std::error_code missing;
  const std::string extension = lower_case(path.extension().string());
  if (!fs::is_regular_file(path, missing) || extension.starts_with(".xls") || extension == ".ods")
    return false;
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  return magic == "PK\x03\x04" || magic == "PK\x05\x06";
}

std::vector<ListedFile> list_files(const fs::path& root) {
  std::vector<ListedFile> files = is_zip(root) ? list_zip(root) : FolderWalk(root).files;
  std::ranges::sort(files, natural_less, &ListedFile::name);
  return files;
}

std::vector<std::string> path_parts(std::string_view path) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(path, '/')) {
    const std::string_view text(part.begin(), part.end());
    if (!text.empty() && text != ".") parts.emplace_back(text);
  }
  return parts;
}

}  // namespace clinicface
