#include "clinicface/dataset/embedding_table.h"

#include <algorithm>
#include <format>
#include <limits>

#include "clinicface/core/csv.h"
#include "clinicface/core/files.h"
#include "clinicface/core/text.h"
#include "clinicface/dataset/npy.h"

namespace clinicface {
namespace {

/// The columns that are written only when some row has a value for them.
struct ExtraColumns {
  bool twin_set = false;
  bool attack = false;
  bool liveness = false;
};

ExtraColumns extra_columns(const Samples& samples) {
  ExtraColumns extra;
  for (const Sample& sample : samples.rows) {
    extra.twin_set |= !sample.twin_set.empty();
    extra.attack |= !sample.attack.empty();
    extra.liveness |= sample.liveness.has_value();
  }
  return extra;
}

void write_rows(AtomicFile& file, const Samples& samples, const Embeddings& vectors) {
  const ExtraColumns extra = extra_columns(samples);
  CsvWriter header;
  header.text("photo").text("patient").text("date").text("split").texts(samples.group_names);
  if (extra.twin_set) header.text("twin_set");
  if (extra.attack) header.text("attack");
  if (extra.liveness) header.text("liveness");
  for (std::size_t i = 0; i < vectors.width; ++i) header.text(std::format("e{}", i));
  file.write(header.end_row().str());

  for (std::size_t row = 0; row < samples.rows.size(); ++row) {
    const Sample& sample = samples.rows[row];
    CsvWriter line;
    line.text(sample.photo).text(sample.patient).text(iso_date(sample.date)).text(enum_name(sample.split));
    line.texts(sample.groups);
    if (extra.twin_set) line.text(sample.twin_set);
    if (extra.attack) line.text(sample.attack);
    if (extra.liveness) line.number(sample.liveness.value_or(std::numeric_limits<double>::quiet_NaN()));
    for (const float value : vectors[row]) line.number(value);
    file.write(line.end_row().str());
  }
}

}  // namespace

bool is_npy(const fs::path& path) { return lower_case(path.extension().string()) == ".npy"; }

void write_embedding_table(const fs::path& path, const EmbeddingTable& table) {
  if (is_npy(path)) {
    AtomicFile samples(fs::path(path).replace_extension(".csv"));
    write_rows(samples, table.samples, {});
    // A kill must not leave new vectors beside the earlier rows.
    const fs::path staged = fs::path(path) += ".staged";
    write_npy(staged, table.embeddings);
    fs::remove(fs::path(path).replace_extension(".csv"));
    fs::rename(staged, path);
    samples.commit();
  } else {
    AtomicFile file(path);
    write_rows(file, table.samples, table.embeddings);
    file.commit();
  }
}

}  // namespace clinicface
