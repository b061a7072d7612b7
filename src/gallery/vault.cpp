#include "vault.h"

#include <algorithm>
#include <stdexcept>

#include <sodium.h>

namespace clinicface::gallery {
namespace {

/// "CFGA", in the place that SQLite keeps for a file's kind.
constexpr std::int64_t application_id = 0x43464741;
constexpr std::int64_t gallery_format = 1;
constexpr std::size_t tag_bytes = crypto_aead_xchacha20poly1305_ietf_ABYTES;
static_assert(sizeof(RecordLink::nonce) == crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
static_assert(sizeof(GalleryKey::bytes) == crypto_aead_xchacha20poly1305_ietf_KEYBYTES);

const unsigned char* raw(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

std::string place(Table table, std::int64_t slot) { return std::format("{} {}", enum_name(table), slot); }

std::string select_from(Table table) { return "SELECT slot, nonce, sealed FROM " + enum_name(table); }

/// Tells a wrong key from a damaged record, and reveals nothing of the key.
std::string key_check(const GalleryKey& key) {
  return secure_hash("key check " + std::string(bytes_of(key.bytes)));
}

}  // namespace

Vault::Vault(const fs::path& file, GalleryKey key) : database_(file), key_(std::move(key)) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium did not start");
}

void Vault::lay_out() {
  database_.run(std::format("PRAGMA application_id = {}", application_id));
  database_.run(std::format("PRAGMA user_version = {}", gallery_format));
  for (const std::string& table : enum_names(Table{})) {
    database_.run("CREATE TABLE " + table +
                  " (slot INTEGER PRIMARY KEY, nonce BLOB NOT NULL, sealed BLOB NOT NULL)");
  }
  database_.run("CREATE TABLE audit (number INTEGER PRIMARY KEY, time TEXT, action TEXT, note TEXT)");
  database_.run("CREATE TABLE key_check (value TEXT)");
  database_.run("INSERT INTO key_check VALUES (?)", {key_check(key_)});
}

void Vault::require_gallery() {
  const std::string file = database_.file().string();
  if (database_.integer("PRAGMA application_id") != application_id)
    throw InputError("{} is not a gallery. Check -g.", file);
  if (const std::int64_t format = database_.integer("PRAGMA user_version"); format != gallery_format) {
    throw InputError("{} has format {}, and this clinicface reads format {}. Use a newer clinicface.", file,
                     format, gallery_format);
  }
}

bool Vault::key_fits() {
  bool fits = false;
  database_.run("SELECT 1 FROM key_check WHERE value = ?", {key_check(key_)},
                [&fits](const SqlRow&) { fits = true; });
  return fits;
}

void Vault::require_key() {
  if (key_fits()) return;
  throw InputError(
      "the key in {} does not open {}. Give --key-file the key that `gallery init` or the last `gallery "
      "rekey` made.",
      key_.file.string(), database_.file().string());
}

RecordLink Vault::put(Table table, std::string_view plain, std::int64_t slot) {
  RecordLink link{slot != 0 ? slot : database_.integer("SELECT max(slot) + 1 FROM " + enum_name(table)), {}};
  link.slot = std::max<std::int64_t>(link.slot, 1);
  randombytes_buf(link.nonce.data(), link.nonce.size());
  seal(table, link, plain, key_);
  return link;
}

void Vault::append(Table table, const RecordLink& link, std::string& plain) {
  RecordLink found;
  database_.run(select_from(table) + " WHERE slot = ?", {link.slot},
                [&](const SqlRow& row) { found = open(table, row, plain); });
  if (found != link)
    fail_as_damaged(database_.file(),
                    "the record " + place(table, link.slot) + " is missing or is an old copy");
}

std::string Vault::get(Table table, const RecordLink& link) {
  std::string plain;
  append(table, link, plain);
  return plain;
}

void Vault::erase(Table table, std::int64_t slot) {
  database_.run("DELETE FROM " + enum_name(table) + " WHERE slot = ?", {slot});
}

void Vault::scan(Table table, const std::function<void(const RecordLink&, std::string_view)>& visit) {
  std::string plain;
  database_.run(select_from(table) + " ORDER BY slot", {}, [&](const SqlRow& row) {
    plain.clear();
    const RecordLink link = open(table, row, plain);
    visit(link, plain);
  });
}

std::size_t Vault::count(Table table) {
  return database_.integer("SELECT count(*) FROM " + enum_name(table));
}

void Vault::rekey(const GalleryKey& key) {
  for (const std::string& name : enum_names(Table{})) {
    const auto table = parse_enum<Table>(name);
    // SQLite may show a row twice to a scan that is rewriting it, so each is fetched afresh.
    for (RecordLink link;;) {
      const std::int64_t previous = link.slot;
      std::string plain;
      database_.run(select_from(table) + " WHERE slot > ? ORDER BY slot LIMIT 1", {previous},
                    [&](const SqlRow& row) { link = open(table, row, plain); });
      if (link.slot == previous) break;
      seal(table, link, plain, key);
    }
  }
  database_.run("UPDATE key_check SET value = ?", {key_check(key)});
  key_ = key;
}

void Vault::seal(Table table, const RecordLink& link, std::string_view plain, const GalleryKey& key) {
  const std::string bound = place(table, link.slot);
  std::vector<unsigned char> sealed(plain.size() + tag_bytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.data(), nullptr, raw(plain), plain.size(), raw(bound),
                                             bound.size(), nullptr, link.nonce.data(), key.bytes.data());
  database_.run("REPLACE INTO " + enum_name(table) + " VALUES (?, ?, ?)",
                {link.slot, Blob{bytes_of(link.nonce)}, Blob{bytes_of(sealed)}});
}

RecordLink Vault::open(Table table, const SqlRow& row, std::string& plain) const {
  RecordLink link{row.integer(0), {}};
  const std::string_view nonce = row.bytes(1);
  const std::string_view sealed = row.bytes(2);
  const std::string bound = place(table, link.slot);
  const std::size_t start = plain.size();
  plain.resize(start + std::max(sealed.size(), tag_bytes) - tag_bytes);
  if (nonce.size() != link.nonce.size() || sealed.size() < tag_bytes ||
      crypto_aead_xchacha20poly1305_ietf_decrypt(reinterpret_cast<unsigned char*>(&plain[start]), nullptr,
                                                 nullptr, raw(sealed), sealed.size(), raw(bound),
                                                 bound.size(), raw(nonce), key_.bytes.data()) != 0) {
    fail_as_damaged(database_.file(), "the record " + bound + " was altered or swapped");
  }
  std::ranges::copy(nonce, link.nonce.begin());
  return link;
}

std::string secure_hash(std::string_view bytes) {
  std::array<unsigned char, crypto_generichash_BYTES> digest{};
  crypto_generichash(digest.data(), digest.size(), raw(bytes), bytes.size(), nullptr, 0);
  std::array<char, 2 * crypto_generichash_BYTES + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), digest.data(), digest.size());
}

}  // namespace clinicface::gallery
