#include "clinicface/evaluation/rate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "clinicface/evaluation/distributions.h"

namespace clinicface {
namespace {

/// The lower end of Wilson's interval. For one to three events that end is too high, so Poisson's
/// one-sided bound stands in (the modified interval of Brown, Cai and DasGupta).
double lower_bound(double count, double trials, double sample_size) {
  constexpr std::array<double, 4> least_expected{0, 0.0513, 0.3554, 0.8177};
  const double z = normal_quantile(0.975);
  const double share = count / trials;
  const double pull = z * z / sample_size;
  const double spread = std::sqrt(pull * share * (1 - share) + pull * pull / 4);
  const double wilson = (share + pull / 2 - spread) / (1 + pull);
  const auto events = static_cast<std::size_t>(count);
  return events < least_expected.size() && events * 2 < trials
             ? std::clamp(wilson, 0.0, least_expected[events] / trials)
             : std::max(wilson, 0.0);
}

/// Totals over patients, with the sum of their squared departures from the mean in place of the variance.
Estimate patient_totals(std::span<const double> trials, std::span<const double> sums) {
  Estimate totals{.sum = std::accumulate(sums.begin(), sums.end(), 0.0),
                  .trials = std::accumulate(trials.begin(), trials.end(), 0.0)};
  for (std::size_t patient = 0; patient < trials.size(); ++patient) {
    if (trials[patient] == 0) continue;
    ++totals.patients;
    totals.variance += std::pow(sums[patient] - trials[patient] * totals.sum / totals.trials, 2);
  }
  return totals;
}

}  // namespace

Rate complement(const Rate& rate) {
  if (!rate.value) return rate;
  const std::size_t others = rate.trials - rate.count;
  const double share = static_cast<double>(others) / static_cast<double>(rate.trials);
  return {share, 1 - *rate.high, 1 - *rate.low, others, rate.trials, rate.patients};
}

Rate rate_of(const Estimate& estimate) {
  if (estimate.trials == 0) return {};
  const double share = estimate.sum / estimate.trials;
  double sample_size = 0;
  if (estimate.patients > 1 && share > 0 && share < 1) {
    // A variance found from few patients is itself uncertain.
    const double widening = student_quantile(0.975, estimate.patients - 1) / normal_quantile(0.975);
    sample_size = share * (1 - share) / std::max(estimate.variance * widening * widening, 1e-300);
  }
  sample_size = std::min(std::max(sample_size, estimate.independent_trials), estimate.trials);
  return {share,
          lower_bound(estimate.sum, estimate.trials, sample_size),
          1 - lower_bound(estimate.trials - estimate.sum, estimate.trials, sample_size),
          static_cast<std::size_t>(estimate.sum),
          static_cast<std::size_t>(estimate.trials),
          estimate.patients};
}

void PatientTally::add(std::size_t patient, double outcome) {
  if (patient >= trials_.size()) {
    trials_.resize(patient + 1);
    sums_.resize(patient + 1);
  }
  ++trials_[patient];
  sums_[patient] += outcome;
}

Estimate PatientTally::estimate() const {
  Estimate totals = patient_totals(trials_, sums_);
  if (totals.trials == 0) return {};
  const auto patients = static_cast<double>(totals.patients);
  totals.variance *= patients / std::max(patients - 1, 1.0) / (totals.trials * totals.trials);
  totals.independent_trials = patients;
  return totals;
}

Estimate PairTally::estimate() const {
  Estimate totals = patient_totals(trials_, sums_);
  if (totals.trials == 0) return {};
  // Every trial, and every pair's own departure from the mean, is in the totals of two patients.
  totals.sum /= 2;
  totals.trials /= 2;
  const double mean = totals.sum / totals.trials;
  const double within_pairs = sums_squared_ - 2 * mean * products_ + mean * mean * trials_squared_;
  const auto patients = static_cast<double>(totals.patients);
  totals.variance = std::max(totals.variance - within_pairs, within_pairs) * patients /
                    std::max(patients - 2, 1.0) / (totals.trials * totals.trials);
  totals.independent_trials = std::floor(patients / 2);
  return totals;
}

}  // namespace clinicface
