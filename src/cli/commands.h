#pragma once

#include <vector>

#include "command.h"

namespace clinicface {
struct EvaluateSummary;
struct ExportSummary;
struct GenerateSummary;
struct PrepareSummary;
struct RunSummary;
struct SplitSummary;
struct TrainSummary;
}  // namespace clinicface

namespace clinicface::cli {

/// Every command, in the order of the help.
std::vector<Command> all_commands();

Command run_command();
Outcome run_outcome(const RunSummary& summary);

Command prepare_command();
std::vector<Parameter> prepare_flags();
/// The flags of a TableOptions that lies at `section` of the settings, such as "prepare.table".
std::vector<Parameter> table_flags(const std::string& section);
std::string summary_text(const PrepareSummary& summary);

Command split_command();
std::string summary_text(const SplitSummary& summary);

Command forget_command();

Command train_command();
std::vector<Parameter> train_flags();
std::string summary_text(const TrainSummary& summary);

Command runs_command();

Command evaluate_command();
std::vector<Parameter> evaluate_flags();
std::string summary_text(const EvaluateSummary& summary);

Command compare_command();

Command export_command();
std::vector<Parameter> export_flags();
/// When the summary has not `passed`, this says why, and the exit code should be `answer_is_no`.
std::string summary_text(const ExportSummary& summary);

Command embed_command();
Command pairs_command();
Command doctor_command();

Command gallery_command();

Command demo_command();
Command generate_command();
std::string summary_text(const GenerateSummary& summary);

}  // namespace clinicface::cli
