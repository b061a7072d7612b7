#include "media_index.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "cells.h"
#include "clinicface/core/text.h"
#include "clinicface/intake/review_files.h"

namespace clinicface {
namespace {

/// Files of one name are compared byte for byte only when they are few and small.
constexpr std::size_t max_compared_files = 8;
constexpr std::size_t max_compared_bytes = 50'000'000;

/// KoboToolbox saves "a (1).jpg" as "a_1.jpg".
std::string without_punctuation(std::string name) {
  std::erase_if(name,
                [](unsigned char c) { return std::ispunct(c) != 0 && c != '-' && c != '_' && c != '.'; });
  return name;
}

/// The parts of an address that could name a file. A query counts only where it holds the file's path.
std::vector<std::string> url_parts(std::string_view url) {
  const std::size_t in_query = url.find("media_file=");
  url = in_query == std::string_view::npos ? url.substr(url.find("//"))
                                           : url.substr(url.find('=', in_query) + 1);
  url = url.substr(0, url.find_first_of("?&#"));
  std::string path;
  for (std::size_t i = 0; i < url.size(); ++i) {
    unsigned char byte = url[i];
    if (byte == '%' && i + 2 < url.size() &&
        std::from_chars(&url[i + 1], &url[i + 1] + 2, byte, 16).ec == std::errc()) {
      i += 2;
    }
    path += static_cast<char>(byte);
  }
  return path_parts(path);
}

std::string tail_of(std::span<const std::string> parts, std::size_t count) {
  return joined(parts.last(std::min(count, parts.size())), "/");
}

bool are_identical(const PhotoFile& a, const PhotoFile& b) {
  try {
    const std::uint64_t bytes = a.status().bytes;
    return bytes == b.status().bytes && bytes <= max_compared_bytes && a.read() == b.read();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::string folded_path(std::string_view path) {
  std::string folded = lower_case(composed(path));
  std::ranges::replace(folded, '\\', '/');
  std::ranges::replace(folded, ' ', '_');
  return folded;
}

bool is_url(std::string_view cell) { return cell.substr(0, 12).find("://") != std::string_view::npos; }

std::string shown_name(const std::string& cell) {
  if (is_url(cell)) return tail_of(url_parts(cell), 2);
  std::string name = cell;
  std::ranges::replace(name, '\\', '/');
  return name;
}

MediaIndex::MediaIndex(std::vector<ListedFile> files, const std::unordered_set<std::string>& all_own_folders)
    : files_(std::move(files)) {
  // A name of slashes and dots alone has no part that a cell could give.
  std::erase_if(files_, [](const ListedFile& file) {
    return file.name.find_first_not_of("\\/.") == std::string::npos;
  });
  // A folder beside those of the table's rows belongs to some other child.
  std::unordered_set<std::string> above_own_folders;
  for (const ListedFile& file : files_) {
    const std::vector<std::string> parts = path_parts(folded_path(file.name));
    const auto folders = std::span(parts).first(parts.size() - 1);
    if (!folders.empty() && all_own_folders.contains(folders.back()))
      above_own_folders.insert(joined(folders.first(folders.size() - 1), "/"));
  }
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const std::vector<std::string> parts = path_parts(folded_path(files_[i].name));
    const std::string& name = parts.back();
    for (std::size_t count = 2; count <= parts.size(); ++count) index_[tail_of(parts, count)].push_back(i);
    bool is_owned = parts.size() > 1 && parts[parts.size() - 2] != "media" &&
                    above_own_folders.contains(joined(std::span(parts).first(parts.size() - 2), "/"));
    for (const std::string& folder : std::span(parts).first(parts.size() - 1)) {
      if (!all_own_folders.contains(folder)) continue;
      index_[std::format("{}|{}", folder, name)].push_back(i);
      is_owned = true;
    }
    if (!is_owned) index_['|' + name].push_back(i);
    if (const std::string uuid = uuid_in(name); !uuid.empty()) index_['#' + uuid].push_back(i);
  }
}

MediaIndex::Candidates MediaIndex::filed_under(const std::string& key) const {
  const auto found = index_.find(key);
  if (found == index_.end()) return {};
  // Beyond this the answer is "ambiguous" anyway, and a name that every folder has stays cheap.
  const std::size_t count = std::min(found->second.size(), 4 * max_compared_files);
  return {found->second.data(), found->second.data() + count};
}

MediaIndex::Candidates MediaIndex::by_name(const std::string& name, const PhotoQuery& query) const {
  for (const std::string& folder : query.own_folders) {
    for (const std::string& spelling : {name, without_punctuation(name)}) {
      if (Candidates own = filed_under(std::format("{}|{}", folder, spelling)); !own.empty()) return own;
    }
  }
  Candidates found = filed_under('|' + name);
  // People leave out the extension that their file manager hides.
  return found.empty() && name.find('.') == std::string::npos ? by_name(name + ".jpg", query) : found;
}

MediaIndex::Candidates MediaIndex::by_path(std::span<const std::string> parts) const {
  // A path from another computer matches by its end. The name alone will do only for a file in a flat
  // media folder: elsewhere, 1.jpg in another folder is another child.
  for (std::size_t count = std::min<std::size_t>(parts.size(), 32); count >= 2; --count) {
    Candidates found = filed_under(tail_of(parts, count));
    if (count < parts.size()) {
      std::erase_if(found, [&](std::size_t i) { return path_parts(files_[i].name).size() > count; });
    }
    if (!found.empty()) return found;
  }
  Candidates flat = filed_under('|' + parts.back());
  std::erase_if(flat, [this](std::size_t i) {
    const std::string folder = folded_path(std::filesystem::path(files_[i].name).parent_path().string());
    return !folder.empty() && folder != "media";
  });
  return flat;
}

MediaIndex::Candidates MediaIndex::by_url(const std::vector<std::string>& parts,
                                          const PhotoQuery& query) const {
  Candidates found = filed_under(tail_of(parts, 2));
  if (found.empty()) found = filed_under('#' + uuid_in(joined(parts, "/")));
  if (found.empty()) return by_name(parts.back(), query);
  Candidates of_question = found;
  std::erase_if(of_question, [&](std::size_t i) {
    return ('-' + folded_path(std::filesystem::path(files_[i].name).filename().string()))
               .find('-' + query.question + '-') == std::string::npos;
  });
  return of_question.size() == 1 ? of_question : found;
}

PhotoMatch MediaIndex::choose(Candidates candidates, const std::string& cell) const {
  const std::string shown = shown_name(cell);
  if (candidates.empty()) return {.name = shown, .fault = RowFault::file_missing};
  Candidates exact = candidates;
  std::erase_if(exact, [&](std::size_t i) { return !('/' + files_[i].name).ends_with('/' + shown); });
  if (!exact.empty()) candidates = exact;
  const ListedFile& first = files_[candidates.front()];
  const auto is_copy = [&](std::size_t i) { return are_identical(first.file, files_[i].file); };
  if (candidates.size() > max_compared_files ||
      !std::all_of(candidates.begin() + 1, candidates.end(), is_copy)) {
    return {.name = shown, .fault = RowFault::ambiguous_file};
  }
  return {is_url(cell) && folded_path(first.name).find("form_") != std::string::npos ? shown : first.name,
          first.file};
}

PhotoMatch MediaIndex::find(const PhotoQuery& query) const {
  std::vector<std::string> parts =
      is_url(query.cell) ? url_parts(query.cell) : path_parts(shown_name(query.cell));
  for (std::string& part : parts) part = folded_path(part);
  if (parts.empty()) return choose({}, query.cell);
  if (is_url(query.cell)) return choose(by_url(parts, query), query.cell);
  return choose(parts.size() == 1 ? by_name(parts.front(), query) : by_path(parts), query.cell);
}

}  // namespace clinicface
