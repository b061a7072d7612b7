#include "harness.h"

#include "clinicface/core/log.h"

namespace clinicface::fuzz {

const std::vector<Parser>& parsers() {
  static const std::vector<Parser> all = make_parsers();
  return all;
}

bool accepts(std::string_view input) {
  if (input.empty()) return false;
  set_quiet(true);
  const Parser& parser = parsers()[static_cast<unsigned char>(input.front()) % parsers().size()];
  try {
    parser.read(input.substr(1));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const test::ScratchFolder& scratch() {
  static const test::ScratchFolder folder;
  return folder;
}

void expect(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("it is not true that " + std::string(property));
}

}  // namespace clinicface::fuzz
