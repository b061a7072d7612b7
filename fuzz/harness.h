#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "support/files.h"

namespace clinicface::fuzz {

/// One way into the product.
struct Parser {
  std::string name;
  /// Sound inputs, which it must accept.
  std::vector<std::string> seeds;
  /// Returns, or throws an InputError. Anything else is a finding.
  std::function<void(std::string_view)> read;
};

/// Each program defines this.
std::vector<Parser> make_parsers();

/// The program's parsers. An input's first byte chooses among them.
const std::vector<Parser>& parsers();

/// Gives the input to the parser that it chooses, and returns whether that accepted it.
bool accepts(std::string_view input);

/// The folder for the files that parsers read. It lasts as long as the program.
const test::ScratchFolder& scratch();

/// States a property. Its failure is a finding.
void expect(bool holds, std::string_view property);

/// Reads what the product itself wrote, where even an InputError is a finding.
template <typename Read>
auto read_back(const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw std::logic_error(std::string("what was written does not read back: ") + error.what());
  }
}

}  // namespace clinicface::fuzz
