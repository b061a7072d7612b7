#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "clinicface/core/json.h"

namespace clinicface {

/// A share with its 95% interval. Without a value it is not measurable.
struct Rate {
  std::optional<double> value;
  std::optional<double> low;
  std::optional<double> high;
  /// The value is `count` of `trials`, which came from `patients` patients.
  std::size_t count = 0;
  std::size_t trials = 0;
  std::size_t patients = 0;
};
CLINICFACE_JSON(Rate, value, low, high, count, trials, patients)

/// The share of the other trials: TAR from the share missed, or TRR from the share falsely accepted.
Rate complement(const Rate& rate);

/// The mean outcome of trials that are not independent, with a variance that allows for that.
struct Estimate {
  double sum = 0;
  double trials = 0;
  double variance = 0;
  std::size_t patients = 0;
  /// How many of the trials share no patient: the evidence that is left if a patient's trials all agree.
  double independent_trials = 0;
};

/// Wilson's interval at the sample size that the variance implies, which is kept between the independent
/// trials and all trials. So a sample without errors still has an honest bound.
Rate rate_of(const Estimate& estimate);

/// Trials that each belong to one patient, such as a probe against its own template.
class PatientTally {
 public:
  void add(std::size_t patient, double outcome);
  Estimate estimate() const;
  Rate rate() const { return rate_of(estimate()); }

 private:
  std::vector<double> trials_;
  std::vector<double> sums_;
};

/// Trials between two patients, either of whom may be prone to false matches.
class PairTally {
 public:
  explicit PairTally(std::size_t patients) : trials_(patients), sums_(patients) {}

  /// Adds all the trials of one pair, in both directions, and the sum of their outcomes.
  void add(std::size_t a, std::size_t b, double trials, double sum) {
    add_side(a, trials, sum);
    add_side(b, trials, sum);
    trials_squared_ += trials * trials;
    products_ += trials * sum;
    sums_squared_ += sum * sum;
  }
  /// Adds trials for one of their two patients; the caller adds them for the other too. With the pairs
  /// unknown, the interval errs on the wide side.
  void add_side(std::size_t patient, double trials, double sum) {
    trials_[patient] += trials;
    sums_[patient] += sum;
  }
  Estimate estimate() const;
  Rate rate() const { return rate_of(estimate()); }

 private:
  std::vector<double> trials_;
  std::vector<double> sums_;
  double trials_squared_ = 0;
  double products_ = 0;
  double sums_squared_ = 0;
};

}  // namespace clinicface
