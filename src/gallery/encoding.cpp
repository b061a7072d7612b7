#include "encoding.h"

#include <bit>
#include <concepts>
#include <cstring>
#include <type_traits>

#include "clinicface/core/error.h"

namespace clinicface::gallery {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

constexpr std::size_t padding_bytes = 64;

template <typename Value>
concept Number = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

/// Hands a record's fields, in their stored order, to a Writer or a Reader.
template <typename Archive, typename Record>
void visit_fields(Archive& archive, Record& it) {
  using Kind = std::remove_const_t<Record>;
  if constexpr (std::same_as<Kind, Header>) {
    archive(it.model, it.model_parts, it.model_size, it.patients_hash, it.audit_hash, it.salt, it.withdrawn,
            it.relatives, it.successor);
  } else if constexpr (std::same_as<Kind, GalleryPatient>) {
    archive(it.card.id, it.card.name, it.card.details, it.face.values, it.face.photos, it.newest,
            it.held_photos, it.photos_ever, it.photo_hashes, it.photos);
  } else if constexpr (std::same_as<Kind, GalleryPhoto>) {
    archive(it.number, it.enrolment, it.source, it.date, it.file_hash, it.crop_hash, it.hold, it.score,
            it.embedding, it.picture);
  } else if constexpr (std::same_as<Kind, RecordLink>) {
    archive(it.slot);
    for (auto& byte : it.nonce) archive(byte);
  } else {
    archive(it.first, it.second);
  }
}

class Writer {
 public:
  template <typename... Values>
  void operator()(const Values&... values) {
    (write(values), ...);
  }

  std::string bytes;

 private:
  void write(Date date) { write(static_cast<std::int32_t>(date.time_since_epoch().count())); }

  template <typename Value>
  void write(const Value& value) {
    if constexpr (Number<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (requires { value.size(); }) {
      write(static_cast<std::uint32_t>(value.size()));
      for (const auto& element : value) write(element);
    } else {
      visit_fields(*this, value);
    }
  }
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }

  template <typename Value>
  Value next() {
    Value value{};
    read(value);
    return value;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw InputError("a record of the gallery is malformed. Restore the gallery from a backup.");
  }

  void take(void* into, std::size_t size) {
    require(size <= rest_.size());
    if (size > 0) std::memcpy(into, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  void read(Hold& hold) {
    hold = static_cast<Hold>(next<std::uint8_t>());
    require(static_cast<std::size_t>(hold) < enum_names(hold).size());
  }

  void read(Date& date) { date = Date(std::chrono::days(next<std::int32_t>())); }

  void read(std::map<std::string, std::string>& map) {
    const auto pairs = next<std::vector<std::pair<std::string, std::string>>>();
    map.insert(pairs.begin(), pairs.end());
  }

  template <typename Value>
  void read(Value& value) {
    if constexpr (Number<Value>) {
      take(&value, sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      if (next<std::uint8_t>() != 0) read(value.emplace());
    } else if constexpr (requires { value.size(); }) {
      const auto count = next<std::uint32_t>();
      require(count <= rest_.size());
      value.resize(count);
      if constexpr (Number<typename Value::value_type>) {
        take(value.data(), value.size() * sizeof(typename Value::value_type));
      } else {
        for (auto& element : value) read(element);
      }
    } else {
      visit_fields(*this, value);
    }
  }

  std::string_view rest_;
};

}  // namespace

template <typename Record>
std::string encode(const Record& record) {
  Writer writer;
  writer(record);
  writer.bytes.resize((writer.bytes.size() / padding_bytes + 1) * padding_bytes);
  return std::move(writer.bytes);
}

template <typename Record>
Record decode(std::string_view bytes) {
  return Reader(bytes).next<Record>();
}

template std::string encode(const Header&);
template std::string encode(const GalleryPatient&);
template std::string encode(const std::vector<GalleryPhoto>&);
template Header decode(std::string_view);
template GalleryPatient decode(std::string_view);
template std::vector<GalleryPhoto> decode(std::string_view);

}  // namespace clinicface::gallery
