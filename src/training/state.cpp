#include "clinicface/training/state.h"

#include <array>
#include <cmath>

#include "clinicface/core/csv.h"
#include "clinicface/core/log.h"
#include "clinicface/network/safetensors.h"

namespace clinicface {
namespace {

constexpr const char* checkpoint_format = "1";
constexpr const char* newest = "checkpoint.safetensors";
constexpr const char* previous = "checkpoint.previous.safetensors";
constexpr const char* incoming = "checkpoint.new.safetensors";
/// Every name of a learner's state has this mark, and no name of a network's tensor has.
constexpr char learner_mark = '/';

void part_learner_from_best(TrainingState& state) {
  for (auto entry = state.best.begin(); entry != state.best.end();) {
    const auto current = entry++;
    if (current->first.find(learner_mark) != std::string::npos)
      state.learner.insert(state.best.extract(current));
  }
}

std::optional<TensorFile> read_if_whole(const fs::path& path) {
  // Throws for a file that cannot be opened, which may well be sound.
  const MappedFile readable(path);
  try {
    TensorFile file = read_safetensors(path);
    return file.has_checksum ? std::optional(std::move(file)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

RunHistory history_in(std::string_view text, const fs::path& path) {
  try {
    return parse_json(text, path.string()).get<RunHistory>();
  } catch (const Json::exception&) {
    throw InputError("{} holds no history of a run. Remove it, and train again.", path.string());
  }
}

}  // namespace

void save_checkpoint(const fs::path& folder, TrainingState& state) {
  // The tensors are moved together and apart again, since a copy would take hundreds of megabytes.
  state.best.merge(state.learner);
  write_safetensors(folder / incoming, state.best,
                    {{"format", checkpoint_format}, {"history", Json(state.history).dump()}});
  part_learner_from_best(state);
  if (fs::exists(folder / newest)) fs::rename(folder / newest, folder / previous);
  fs::rename(folder / incoming, folder / newest);
}

std::optional<TrainingState> load_checkpoint(const fs::path& folder) {
  for (const char* name : {incoming, newest, previous}) {
    if (!fs::exists(folder / name)) continue;
    std::optional<TensorFile> file = read_if_whole(folder / name);
    if (!file) {
      log_warning(std::format("{} is damaged, so training goes back to the state before it.", name));
      fs::remove(folder / name);
      continue;
    }
    if (file->metadata["format"] != checkpoint_format) {
      throw InputError("{} is from a later release. Upgrade clinicface.", (folder / name).string());
    }
    TrainingState state{history_in(file->metadata["history"], folder / name), std::move(file->weights)};
    part_learner_from_best(state);
    return state;
  }
  return std::nullopt;
}

void remove_checkpoints(const fs::path& folder) {
  for (const char* name : {previous, newest, incoming}) fs::remove(folder / name);
  fs::remove(folder / incoming += ".part");
}

std::string history_csv(const RunHistory& history) {
  CsvWriter csv;
  const std::array<std::string, 9> header{
      "phase", "epoch",  "step", "learning_rate", "train_loss", "validation_loss", "validation_error",
      "best",  "seconds"};
  csv.texts(header).end_row();
  int number = 0;
  for (const PhaseState& phase : history.phases) {
    ++number;
    for (const EpochRecord& record : phase.epochs) {
      csv.integer(number).integer(record.epoch).integer(record.step).number(record.learning_rate);
      csv.number(record.train_loss.value_or(NAN))
          .number(record.validation.loss)
          .number(record.validation.error);
      csv.integer(record.epoch == phase.best_epoch ? 1 : 0)
          .number(std::round(record.seconds * 1e4) / 1e4)
          .end_row();
    }
  }
  return csv.str();
}

}  // namespace clinicface
