#include "losses.h"

#include <cmath>
#include <numbers>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>

#include "clinicface/backend/learner.h"
#include "interpreter.h"

namespace clinicface {
namespace {

/// Stands for minus infinity in a log-sum-exp, and keeps its gradient finite.
constexpr double left_out = -1e4;

/// The slope of acos is infinite at 1 and -1.
at::Tensor angle_of(const at::Tensor& cosines) { return cosines.clamp(-1 + 1e-6, 1 - 1e-6).acos(); }

/// cos(angle + margin). Past a half turn, where that would rise again, a constant is taken off instead.
at::Tensor with_angular_margin(const at::Tensor& cosines, double margin) {
  const at::Tensor widened = angle_of(cosines) + margin;
  return at::where(widened <= std::numbers::pi, widened.cos(), cosines - margin * std::sin(margin));
}

/// SphereFace's cos(margin * angle), unfolded so that it keeps falling.
at::Tensor with_multiplied_angle(const at::Tensor& cosines, double margin) {
  const at::Tensor angles = angle_of(cosines) * margin;
  const at::Tensor half_turns = (angles / std::numbers::pi).floor().detach();
  return (1 - 2 * half_turns.remainder(2)) * angles.cos() - 2 * half_turns;
}

/// The cosines of matching pairs, made harder by the margin.
at::Tensor with_margin(const at::Tensor& cosines, const LossOptions& loss) {
  if (loss.kind == LossKind::sphereface) return with_multiplied_angle(cosines, *loss.margin);
  const bool on_angle = loss.kind == LossKind::angle_triplet || loss.kind == LossKind::arcface;
  return on_angle ? with_angular_margin(cosines, *loss.margin) : cosines - *loss.margin;
}

at::Tensor drawn_triplet_loss(const at::Tensor& embeddings, const LossOptions& loss) {
  const std::vector<at::Tensor> parts = embeddings.chunk(3);
  const at::Tensor positive = (parts[0] * parts[1]).sum(1);
  const at::Tensor negative = (parts[0] * parts[2]).sum(1);
  return at::softplus(*loss.scale * (negative - with_margin(positive, loss))).mean();
}

/// The mean over the entries that `mask` marks, and 0 when it marks none.
at::Tensor masked_mean(const at::Tensor& values, const at::Tensor& mask) {
  return (values * mask).sum() / mask.sum().clamp_min(1);
}

at::Tensor in_batch_loss(const at::Tensor& embeddings, const at::Tensor& labels, const LossOptions& loss) {
  const at::Tensor cosines = embeddings.mm(embeddings.t());
  const at::Tensor same = labels.unsqueeze(0) == labels.unsqueeze(1);
  const at::Tensor positive = same.clone().fill_diagonal_(false);
  if (loss.kind == LossKind::semi_hard_triplet) {
    // [positive pairs, examples]. Between unit vectors, the squared distance is 2 - 2 cos.
    const at::Tensor anchors = positive.nonzero().select(1, 0);
    const at::Tensor gaps =
        2 * (cosines.masked_select(positive).unsqueeze(1) - cosines.index_select(0, anchors));
    const at::Tensor semi_hard = ~same.index_select(0, anchors) & (gaps > 0) & (gaps < *loss.margin);
    return masked_mean(*loss.margin - gaps, semi_hard);
  }
  const at::Tensor negatives = (*loss.scale * cosines).masked_fill(same, left_out).logsumexp(1, true);
  return masked_mean(at::softplus(negatives - *loss.scale * with_margin(cosines, loss)), positive);
}

at::Tensor centre_loss(const at::Tensor& embeddings, const at::Tensor& labels, const LossOptions& loss,
                       const at::Tensor& centres) {
  const at::Tensor cosines = embeddings.mm(unit_rows(centres).t());
  const at::Tensor own = labels.unsqueeze(1);
  return at::cross_entropy_loss(
      *loss.scale * cosines.scatter(1, own, with_margin(cosines.gather(1, own), loss)), labels);
}

}  // namespace

at::Tensor batch_loss(const at::Tensor& embeddings, const at::Tensor& labels, bool is_triplets,
                      const LossOptions& loss, const at::Tensor& centres) {
  if (uses_centres(loss.kind)) return centre_loss(embeddings, labels, loss, centres);
  return is_triplets ? drawn_triplet_loss(embeddings, loss) : in_batch_loss(embeddings, labels, loss);
}

double loss_of(const Embeddings& embeddings, const Batch& batch, const LossOptions& loss,
               const Tensor& centres) {
  Tensor rows{{std::ssize(batch.examples), static_cast<std::int64_t>(embeddings.width)}};
  for (const Example& example : batch.examples) {
    rows.values.insert(rows.values.end(), embeddings[example.row].begin(), embeddings[example.row].end());
  }
  return batch_loss(to_torch(rows, at::kCPU), at::tensor(batch.labels), batch.is_triplets, loss,
                    centres.values.empty() ? at::Tensor() : to_torch(centres, at::kCPU))
      .item<double>();
}

}  // namespace clinicface
