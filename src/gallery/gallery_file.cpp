// A gallery as a whole: making and opening it, transactions, its model and its key.

#include <algorithm>

#include "clinicface/core/fingerprint.h"
#include "creation_lock.h"
#include "gallery_state.h"

namespace clinicface {
namespace {

using gallery::Table;

constexpr std::int64_t header_slot = 1;
/// Small enough to be decrypted while it is still in the processor's cache.
constexpr std::size_t model_part_bytes = std::size_t{1} << 19;

}  // namespace

void Gallery::State::transact(const std::string& begin, const std::function<void()>& work) {
  vault.database().run(begin);
  try {
    refresh();
    work();
    vault.database().run("COMMIT");
  } catch (...) {
    vault.database().roll_back();
    header_link = {};
    throw;
  }
}

void Gallery::State::refresh() {
  vault.require_key();
  RecordLink link;
  vault.scan(Table::header, [&](const RecordLink& found, std::string_view bytes) {
    link = found;
    header = gallery::decode<gallery::Header>(bytes);
  });
  if (link.slot != header_slot) gallery::fail_as_damaged(vault.database().file(), "its header is missing");
  if (link == header_link) return;
  model = Json::parse(header.model);
  patients.clear();
  patient_links.clear();
  position_of_id.clear();
  vault.scan(Table::patients, [this](const RecordLink& found, std::string_view bytes) {
    patients.push_back(gallery::decode<GalleryPatient>(bytes));
    patient_links.push_back(found);
    position_of_id.emplace(patients.back().card.id, patients.size() - 1);
  });
  if (hash_of_patients() != header.patients_hash) {
    gallery::fail_as_damaged(vault.database().file(),
                             "a patient's record was removed, added or replaced by an old copy");
  }
  header_link = link;
}

void Gallery::State::save_header() {
  header.patients_hash = hash_of_patients();
  header_link = vault.put(Table::header, encode(header), header_slot);
}

std::string Gallery::State::hash_of_patients() const {
  static_assert(std::has_unique_object_representations_v<RecordLink>);
  std::vector<RecordLink> links = patient_links;
  std::ranges::sort(links, {}, &RecordLink::slot);
  return gallery::secure_hash(bytes_of(links));
}

void Gallery::require_unused(const fs::path& file) {
  // SQLite would play a stray journal back into the new file.
  for (const fs::path& taken : {file, fs::path(file) += "-journal"}) {
    if (fs::exists(taken))
      throw InputError("{} exists, and a gallery never replaces a file. Choose another name.",
                       taken.string());
  }
}

void Gallery::create(const fs::path& file, const GalleryKey& key, const GalleryModel& model,
                     std::string_view model_bytes, const std::function<void(Gallery&)>& fill) {
  const gallery::CreationLock lock(file);
  require_unused(file);
  const fs::path staged = fs::path(file) += ".part";
  fs::remove(fs::path(staged) += "-journal");
  write_file(staged, "");
  try {
    Gallery fresh(std::make_unique<State>(staged, key));
    State& state = *fresh.state_;
    state.vault.database().run("BEGIN");
    state.vault.lay_out();
    state.header = {.model = Json(model).dump(), .model_size = model_bytes.size(), .salt = random_secret()};
    for (std::size_t start = 0; start < model_bytes.size(); start += model_part_bytes) {
      state.header.model_parts.push_back(
          state.vault.put(Table::model, model_bytes.substr(start, model_part_bytes)));
    }
    state.model = model;
    state.save_header();
    state.vault.database().run("COMMIT");
    fill(fresh);
  } catch (...) {
    fs::remove(staged);
    fs::remove(fs::path(staged) += "-journal");
    throw;
  }
  replace_folder(staged, file);
}

Gallery::Gallery(const fs::path& file, const GalleryKey& key) : Gallery(std::make_unique<State>(file, key)) {
  state_->vault.require_gallery();
  read([] {});
}

Gallery::Gallery(std::unique_ptr<State> state) : state_(std::move(state)) {}
Gallery::Gallery(Gallery&&) noexcept = default;
Gallery::~Gallery() = default;

void Gallery::read(const std::function<void()>& work) { state_->transact("BEGIN", work); }

void Gallery::write(const std::function<void()>& work) {
  state_->transact("BEGIN IMMEDIATE", [&] {
    const auto version = [this] {
      return std::pair(state_->vault.database().integer("SELECT total_changes()"), encode(state_->header));
    };
    const auto before = version();
    work();
    if (version() != before) state_->save_header();
  });
}

const fs::path& Gallery::file() const { return state_->vault.database().file(); }

const GalleryModel& Gallery::model() const { return state_->model; }

std::string Gallery::model_bytes() const {
  std::string bytes;
  bytes.reserve(state_->header.model_size);
  for (const RecordLink& part : state_->header.model_parts) state_->vault.append(Table::model, part, bytes);
  return bytes;
}

void Gallery::require_model(std::string_view fingerprint) const {
  if (fingerprint == model().fingerprint) return;
  throw InputError(
      "{} holds templates of the model {}, which cannot be compared with those of the model {}. "
      "Move it to that model with: clinicface gallery migrate",
      file().string(), model().fingerprint, fingerprint);
}

void Gallery::check() const {
  std::size_t pictures = 0;
  for (const GalleryPatient& patient : patients()) {
    for (const GalleryPhoto& photo : photos(patient)) {
      picture(photo);
      ++pictures;
    }
  }
  model_bytes();
  const std::size_t linked = pictures + patients().size() + state_->header.model_parts.size();
  gallery::Vault& vault = state_->vault;
  if (vault.count(Table::pictures) + vault.count(Table::photos) + vault.count(Table::model) != linked) {
    gallery::fail_as_damaged(file(), "it holds records that belong to nobody");
  }
  audit_trail();
}

void Gallery::rekey(const GalleryKey& key) { state_->vault.rekey(key); }

void Gallery::scrub() { state_->vault.database().run("VACUUM"); }

bool key_opens_gallery(const fs::path& file, const GalleryKey& key) {
  gallery::Vault vault(file, key);
  vault.require_gallery();
  return vault.key_fits();
}

}  // namespace clinicface
