// A pack is a line of text (magic word, format, the index's length and hash), the index as CSV (key, crop
// hash, note), and the crops in the same order.
#include "clinicface/dataset/crop_store.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "clinicface/core/csv.h"
#include "clinicface/core/error.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

constexpr std::string_view magic = "clinicface-crops";
constexpr std::string_view extension = ".crops";
constexpr int pack_format = 1;
constexpr std::size_t crops_per_pack = 256;

/// Takes the first line and the index off `bytes`. Empty when they are damaged.
std::string_view take_index(std::string_view& bytes, const fs::path& path) {
  const std::size_t line_end = bytes.substr(0, 100).find('\n');
  if (line_end == std::string_view::npos) return {};
  std::istringstream line{std::string(bytes.substr(0, line_end))};
  std::string word;
  int format = 0;
  std::size_t length = 0;
  std::uint64_t hash = 0;
  if (!(line >> word >> format >> length >> hash) || word != magic) return {};
  if (format > pack_format)
    throw InputError("{} was written by a newer clinicface. Update it.", path.string());
  const std::string_view index = bytes.substr(line_end + 1, length);
  bytes.remove_prefix(line_end + 1 + index.size());
  return stable_hash(index) == hash ? index : std::string_view();
}

}  // namespace

CropStore::CropStore(fs::path folder) : folder_(std::move(folder)) { load(); }

void CropStore::load() {
  packs_.clear();
  entries_.clear();
  if (!fs::is_directory(folder_)) return;
  for (const fs::path& path : fs::directory_iterator(folder_)) {
    if (path.extension() == extension) load_pack(path);
  }
}

void CropStore::load_pack(const fs::path& path) {
  Pack pack{path, MappedFile(path)};
  std::string_view pixels = pack.file.bytes();
  std::vector<std::vector<std::string>> rows;
  parse_csv(take_index(pixels, path), ',', path.string(),
            [&rows](std::vector<std::string>& cells, std::size_t) { rows.push_back(std::move(cells)); });
  const auto is_whole = [](const std::vector<std::string>& cells) { return cells.size() == 3; };
  if (rows.empty() || pixels.size() != rows.size() * crop_bytes || !std::ranges::all_of(rows, is_whole))
    return;
  for (const std::vector<std::string>& cells : rows) {
    const auto* start = reinterpret_cast<const std::uint8_t*>(pixels.data()) + pack.count++ * crop_bytes;
    Entry entry{CropView(start, crop_bytes), parse_number<std::uint64_t>(cells.at(1)).value_or(0),
                std::string(unguarded(cells.at(2)))};
    const auto [place, is_new] = entries_.emplace(unguarded(cells.at(0)), std::move(entry));
    if (is_new) pack.keys.push_back(place->first);
  }
  packs_.push_back(std::move(pack));
}

const CropStore::Entry* CropStore::find(const std::string& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

void CropStore::write_pack(const std::list<Pending>& entries) const {
  if (entries.empty()) return;
  CsvWriter index;
  for (const Pending& entry : entries) {
    index.text(entry.key).text(std::to_string(stable_hash(bytes_of(entry.crop)))).text(entry.note).end_row();
  }
  AtomicFile file(folder_ / (random_secret(8) += extension));
  file.write(std::format("{} {} {} {}\n", magic, pack_format, index.str().size(), stable_hash(index.str())));
  file.write(index.str());
  for (const Pending& entry : entries) file.write(bytes_of(entry.crop));
  file.commit();
}

void CropStore::add(std::string key, CropView crop, std::string note) {
  std::list<Pending> mine(1);
  mine.front().key = std::move(key);
  mine.front().note = std::move(note);
  std::ranges::copy(crop, mine.front().crop.begin());
  {
    const std::scoped_lock lock(mutex_);
    pending_.splice(pending_.end(), mine);
    if (pending_.size() >= crops_per_pack) mine.swap(pending_);
  }
  write_pack(mine);
}

void CropStore::flush() {
  write_pack(std::exchange(pending_, {}));
  load();
}

void CropStore::retain(const std::unordered_set<std::string>& keys) {
  if (!fs::is_directory(folder_)) return;
  const fs::directory_iterator listing(folder_);
  std::vector<fs::path> doomed(begin(listing), end(listing));
  // --save-crops may have been given this folder.
  std::erase_if(doomed, [](const fs::path& path) {
    return path.extension() != extension && path.stem().extension() != extension;
  });
  for (Pack& pack : packs_) {
    std::erase_if(pack.keys, [&keys](const std::string& key) { return !keys.contains(key); });
    if (pack.keys.size() == pack.count) {
      std::erase(doomed, pack.path);
      continue;
    }
    for (const std::string& key : pack.keys) add(key, find(key)->crop, find(key)->note);
  }
  if (doomed.empty()) return;
  // The survivors reach the disk before their old packs go.
  write_pack(std::exchange(pending_, {}));
  for (const fs::path& path : doomed) fs::remove(path);
  load();
}

}  // namespace clinicface
