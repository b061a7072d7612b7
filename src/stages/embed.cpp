#include "clinicface/stages/embed.h"

#include <numeric>

#include "clinicface/core/text.h"
#include "clinicface/stages/load_dataset.h"
#include "clinicface/stages/models.h"

namespace clinicface {

bool is_embedding_table(const fs::path& table) {
  const MappedFile file(table);
  const std::string_view header = file.bytes().substr(0, file.bytes().find('\n'));
  return header.starts_with("photo,patient,date,split") &&
         (header.find(",e0,") != std::string_view::npos || trimmed(header).ends_with(",e0") ||
          fs::exists(fs::path(table).replace_extension(".npy")));
}

EmbedSummary embed(const Workspace& workspace, const std::string& model, const fs::path& output,
                   const Runtime& runtime) {
  if (output.extension() != ".csv" && output.extension() != ".npy") {
    throw InputError("-o {}: the name must end in .csv or .npy.", output.string());
  }
  // Only an earlier embedding table may be replaced, and never a clinic's own table.
  const fs::path csv = fs::path(output).replace_extension(".csv");
  if (fs::exists(csv) && fs::file_size(csv) > 0 && !is_embedding_table(csv)) {
    throw InputError("-o {} would replace {}, which is not an embedding table. Choose another name.",
                     output.string(), csv.string());
  }
  const Dataset dataset = load_dataset(workspace);
  const Model opened = open_model(model, &workspace, runtime);
  std::vector<std::size_t> rows(dataset.crops.size());
  std::iota(rows.begin(), rows.end(), 0);
  EmbeddingTable table{dataset.samples, embed_rows(workspace, dataset, rows, opened)};

  const std::set<std::string> seen = seen_patients(dataset, opened);
  for (Sample& sample : table.samples.rows) {
    if (seen.contains(sample.patient)) sample.split = Split::train;
  }
  write_embedding_table(output, table);
  return {opened.name, opened.fingerprint, rows.size(), table.embeddings.width, seen.size(), output.string()};
}

}  // namespace clinicface
