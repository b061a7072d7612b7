#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace clinicface {

/// One view of one photo. See views.h.
struct Example {
  std::size_t row = 0;
  std::uint64_t view = 0;

  bool operator==(const Example&) const = default;
};

/// The plain view of each row.
inline std::vector<Example> plain_examples(std::size_t first_row, std::size_t count) {
  std::vector<Example> examples(count);
  for (std::size_t i = 0; i < count; ++i) examples[i].row = first_row + i;
  return examples;
}

/// Where a network's inputs come from: crops, or the cached output of its frozen layers.
struct Inputs {
  enum class Type { uint8, float16, float32 };

  Type type = Type::uint8;
  /// Copies out one example's values, with the channels last. Several threads may call it at once.
  std::function<void(Example, std::span<char>)> read;
  std::size_t rows = 0;
  /// The views of each row that are stored.
  std::size_t views = 1;
  /// Only for crops, whose further views are drawn when they are read: each row's seed for `plan_view`.
  std::span<const std::uint64_t> view_seeds;
};

/// Every row of view 0, then every row of view 1, and so on.
inline std::vector<Example> stored_examples(const Inputs& inputs) {
  std::vector<Example> examples(inputs.views * inputs.rows);
  for (std::size_t i = 0; i < examples.size(); ++i) examples[i] = {i % inputs.rows, i / inputs.rows};
  return examples;
}

}  // namespace clinicface
