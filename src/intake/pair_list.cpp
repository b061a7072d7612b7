#include "clinicface/intake/pair_list.h"

#include <cstdint>
#include <iterator>
#include <map>
#include <sstream>

#include "clinicface/core/csv.h"
#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

constexpr std::size_t max_list_bytes = 50'000'000;

/// The words of each line that has any, with its number.
std::vector<std::pair<std::size_t, std::vector<std::string>>> read_words(const fs::path& path) {
  const MappedFile file(path);
  if (file.bytes().size() > max_list_bytes) {
    throw InputError("{} is larger than the limit of {} bytes for a list of pairs. Divide it.", path.string(),
                     max_list_bytes);
  }
  std::vector<std::pair<std::size_t, std::vector<std::string>>> lines;
  parse_csv(file.bytes(), '\t', path.string(), [&lines](std::vector<std::string>& cells, std::size_t row) {
    std::istringstream line(joined(cells, " "));
    const std::vector<std::string> words(std::istream_iterator<std::string>(line), {});
    if (!words.empty()) lines.emplace_back(row, words);
  });
  return lines;
}

}  // namespace

PairList read_pair_list(const fs::path& path, const fs::path& images) {
  const auto lines = read_words(path);
  const bool has_header = !lines.empty() && lines[0].second.size() == 2;
  const std::size_t folds = has_header ? parse_number<std::uint16_t>(lines[0].second[0]).value_or(0) : 0;
  const std::size_t each = has_header ? parse_number<std::uint32_t>(lines[0].second[1]).value_or(0) : 0;
  if (folds < 2 || each == 0) {
    throw InputError(
        "{} must start as LFW's pairs.txt does, with the number of folds (2 or more) and of "
        "matching pairs in each, such as \"10 300\".",
        path.string());
  }
  if (lines.size() - 1 != 2 * folds * each) {
    throw InputError("{} promises {} pairs in its first line, and has {}. Correct that line.", path.string(),
                     2 * folds * each, lines.size() - 1);
  }
  PairList list;
  std::map<fs::path, std::size_t> positions;
  for (const auto& [row, words] : std::span(lines).subspan(1)) {
    const bool same = words.size() == 3;
    if (!same && words.size() != 4)
      throw InputError("{}, line {}: write NAME N1 N2, or NAME1 N1 NAME2 N2.", path.string(), row);
    const auto position = [&](const std::string& name, const std::string& number) {
      const fs::path photo = images / name / std::format("{}_{:0>4}.jpg", name, number);
      const auto [entry, is_new] = positions.emplace(photo, list.photos.size());
      std::error_code missing;
      if (is_new && !fs::is_regular_file(photo, missing))
        throw InputError("{}, line {}: there is no {}. Check the folder of images.", path.string(), row,
                         photo.string());
      if (is_new) list.photos.push_back(photo);
      return entry->second;
    };
    list.pairs.push_back({position(words[0], words[1]), position(words[same ? 0 : 2], words.back()), same,
                          static_cast<int>(list.pairs.size() / (2 * each))});
  }
  return list;
}

}  // namespace clinicface
