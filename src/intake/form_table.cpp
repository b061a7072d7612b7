#include "form_table.h"

#include <algorithm>

#include "dates.h"

namespace clinicface {
namespace {

std::vector<ColumnSpec> usual_specs() {
  return {{"previous id",
           "--previous-id-column",
           {"*prevpid", "*previouspid", "*previousid", "*previd", "*previouspatientid", "*prevpatientid",
            "*formerid", "*oldid"}},
          {"twin's id", "--twin-id-column", {"*twinpid", "*twinid", "*twinof"}},
          {"photo",
           "--photo-column",
           {"*photo",      "*image",        "*picture",    "*photofile",     "*photopath", "*photofilename",
            "*photoname",  "*imagefile",    "*imagepath",  "*imagefilename", "*imagename", "*facephoto",
            "*childphoto", "*patientphoto", "*photograph", "*foto",          "img",        "pic",
            "filename",    "filepath",      "file",        "path",           "*photourl",  "*imageurl"},
           16},
          {"patient's id",
           "--patient-column",
           {"*patientid",  "*pid",           "*childid",
            "patient",     "*subjectid",     "*participantid",
            "*personid",   "*beneficiaryid", "*patientnumber",
            "*patientno",  "*patientcode",   "*childsid",
            "*patientsid", "*mrn",           "*caseid",
            "subject",     "participant",    "person",
            "child",       "identity",       "id"},
           14},
          {"date",
           "--date-column",
           {"*visitdate", "*dateofvisit", "*photodate", "*dateofphoto", "*datetaken", "*capturedate", "date",
            "datetime", "takenat", "start", "starttime", "startedtime", "timestart", "*today", "timestamp"}},
          {"photo's folder", "--folder-column", {}},
          {"split", "", {"split"}},
          {"kind of attack", "", {"attack", "attacktype"}},
          {"liveness score", "", {"*liveness", "*livenessscore"}},
          {"detection's confidence", "", {"*faceconfidence", "*detectionconfidence", "confidence"}},
          {"review's verdict", "", {"reviewstate", "validationstatus"}},
          {"submission's key", "", {"key", "uuid", "formid", "*instanceid"}},
          {"parent row's key", "", {"parentkey", "submissionuuid"}},
          {"row's number", "", {"number"}},
          {"form's number", "", {"number0"}},
          {"repeat's number", "", {"number1"}},
          {"inner repeat's number", "", {"number2"}},
          {"patient's name",
           "--name-column",
           {"*patientname", "*childname", "*childsname", "*fullname", "name"}}};
}

void add_landmark_specs(std::vector<ColumnSpec>& specs) {
  const std::vector<std::vector<std::string>> points{{"lefteye", "eyeleft"},
                                                     {"righteye", "eyeright"},
                                                     {"nose", "nosebase", "nosetip"},
                                                     {"leftmouth", "mouthleft", "leftmouthcorner"},
                                                     {"rightmouth", "mouthright", "rightmouthcorner"}};
  for (const std::vector<std::string>& names : points) {
    for (const char axis : {'x', 'y'}) {
      ColumnSpec& spec = specs.emplace_back(std::format("{} of {}", axis, names.front()));
      for (const std::string& name : names) spec.spellings.push_back('*' + name + axis);
    }
  }
}

/// Columns that the user named come first, so that none of them is also taken for what it is spelt like.
std::vector<std::optional<std::size_t>> find_columns(Sheet& sheet, const FieldSpecs& fields,
                                                     const TableOptions& options) {
  for (std::size_t i = 0; i < sheet.header().size(); ++i) {
    const auto is_this = [&](const std::string& name) {
      return squeezed(name) == squeezed(sheet.header()[i]);
    };
    // KoboToolbox numbers its submissions in _id, which would make each visit a patient.
    const bool is_serial =
        sheet.header()[i] == "_id" && std::ranges::count(options.patient_column, "_id") == 0;
    if (is_serial || std::ranges::any_of(options.ignore_columns, is_this)) sheet.hide(i);
  }
  std::vector<std::optional<std::size_t>> columns(fields.specs.size());
  for (const bool given : {true, false}) {
    for (std::size_t field = 0; field < columns.size(); ++field) {
      if (fields.given_names[field].empty() != given) columns[field] = sheet.find(fields.specs[field]);
      // "previous-pid" is also a pid after a group.
      if (columns[field] && (field == previous_id_field || field == twin_id_field))
        sheet.hide(*columns[field]);
    }
    for (const std::size_t field : {photo_field, patient_field, date_field}) {
      if (columns[field]) sheet.hide(*columns[field]);
    }
  }
  return columns;
}

void require_all_landmarks(const FormTable& table, const FieldSpecs& fields) {
  const auto landmarks = std::span(table.headers).subspan(first_landmark, first_group - first_landmark);
  const auto missing = std::ranges::find(landmarks, std::string());
  if (missing == landmarks.end() || std::ranges::all_of(landmarks, &std::string::empty)) return;
  throw InputError(
      "{} has some landmark columns but none for the {}. Give x and y of left_eye, right_eye, nose, "
      "left_mouth and right_mouth, or leave them all out with --ignore-column.",
      table.name, fields.specs[first_landmark + (missing - landmarks.begin())].purpose);
}

void fill_dates(FormTable& table, const TableOptions& options) {
  std::vector<DateCell> cells;
  cells.reserve(table.rows.size());
  for (const FormRow& row : table.rows) {
    cells.push_back({row.number, row.overflows ? std::string_view() : row.cells[date_field]});
  }
  const std::vector<std::optional<Date>> dates =
      read_dates(cells, options, std::format("{}, column \"{}\"", table.name, table.headers[date_field]));
  for (std::size_t i = 0; i < dates.size(); ++i) table.rows[i].date = dates[i];
}

}  // namespace

FieldSpecs field_specs(const TableOptions& options, const std::optional<std::string>& name_column) {
  FieldSpecs fields{usual_specs()};
  add_landmark_specs(fields.specs);
  fields.given_names = {options.previous_id_column, options.twin_id_column, options.photo_column,
                        options.patient_column,     options.date_column,    options.folder_column};
  fields.given_names.resize(first_group);
  if (!name_column) fields.specs[name_field].spellings.clear();
  if (name_column && !name_column->empty()) fields.given_names[name_field] = {*name_column};
  for (const std::string& group : options.groups) {
    fields.specs.push_back({"group", "--group"});
    fields.given_names.push_back({group});
  }
  for (std::size_t field = 0; field < fields.specs.size(); ++field) {
    const std::vector<std::string>& names = fields.given_names[field];
    if (!names.empty()) fields.specs[field] = named(fields.specs[field], names);
  }
  return fields;
}

FormTable read_form_table(const PhotoFile& file, const std::string& name, const FieldSpecs& fields,
                          const TableOptions& options) {
  Sheet sheet(file, name, options.encoding, fields.specs);
  const std::vector<std::optional<std::size_t>> columns = find_columns(sheet, fields, options);
  FormTable table{.name = name, .column_list = sheet.column_list()};
  for (const auto& column : columns) table.headers.push_back(column ? sheet.header()[*column] : "");
  require_all_landmarks(table, fields);
  sheet.for_each_row([&](const SheetRow& row) {
    FormRow& kept = table.rows.emplace_back(row.number, row.overflows);
    kept.cells.reserve(columns.size());
    for (const auto& column : columns) kept.cells.push_back(column ? row.cells[*column] : "");
  });
  if (table.has(date_field)) fill_dates(table, options);
  const auto date_like = std::ranges::find_if(sheet.header(), [](const std::string& header) {
    return squeezed(header).find("date") != std::string::npos ||
           squeezed(header).find("time") != std::string::npos;
  });
  if (date_like != sheet.header().end() && options.ignore_columns.empty()) table.possible_date = *date_like;
  return table;
}

}  // namespace clinicface
