// A pixel shader's threads over a rectangle: which pixel each is, and its inputs there.

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

using Weights = std::array<double, Rectangle::kCorners>;

// Threads are numbered row by row, with the helpers that fill the last quads.
uint64_t RowLength(const Rectangle& rectangle) { return llvm::alignTo(rectangle.width, 2); }

double AtCorner(const Resource& input, uint32_t corner, size_t component) {
  const spirv::Place scalar = input.Contents().Part(corner).Scalar(component);
  return spirv::FloatValue(input.Read(scalar), scalar.type->width);
}

// A quad on the diagonal belongs to both triangles; here each pixel takes its own.
Weights WeightsAt(const Rectangle& rectangle, double x, double y) {
  const double u = x / rectangle.width, v = y / rectangle.height;
  if (u + v < 1) return {1 - u - v, u, v, 0};
  return {0, 1 - v, 1 - u, u + v - 1};
}

double Mix(const Resource& input, size_t component, const Weights& weights) {
  // From the first corner, so that what is the same at all four stays exact.
  const double first = AtCorner(input, 0, component);
  double sum = first;
  for (uint32_t corner = 1; corner < Rectangle::kCorners; ++corner) {
    const double value = AtCorner(input, corner, component);
    if (value != first) sum += weights[corner] * (value - first);
  }
  return sum;
}

// Divides the weights by the w of SV_Position, and gives the interpolated 1 / w.
double ApplyPerspective(const Job& job, Weights& weights) {
  const auto position = llvm::find_if(job.resources, [](const Resource& it) {
    return it.variable.built_in == spv::BuiltIn::FragCoord;
  });
  if (position == job.resources.end() || !position->is_set) return 1;
  double sum = 0;
  for (auto [corner, weight] : llvm::enumerate(weights)) {
    weight /= AtCorner(*position, corner, 3);
    sum += weight;
  }
  for (double& weight : weights) weight /= sum;
  return sum;
}

}  // namespace

uint64_t CountPixelThreads(const Rectangle& rectangle) {
  return rectangle.only ? 4 : RowLength(rectangle) * llvm::alignTo(rectangle.height, 2);
}

std::array<uint32_t, 2> PixelOf(const Rectangle& rectangle, uint64_t thread) {
  return {static_cast<uint32_t>(thread % RowLength(rectangle)),
          static_cast<uint32_t>(thread / RowLength(rectangle))};
}

void PlaceOnPixel(const Rectangle& rectangle, uint64_t index, Thread& thread) {
  const uint64_t across = RowLength(rectangle) / 2;
  const auto& only = rectangle.only;
  const uint64_t quad = only ? (*only)[1] / 2 * across + (*only)[0] / 2 : index / 4;
  const uint64_t x = quad % across * 2 + index % 2, y = quad / across * 2 + index / 2 % 2;
  thread.number = y * RowLength(rectangle) + x;
  thread.is_helper = x >= rectangle.width || y >= rectangle.height;
  thread.element = only ? 0 : y * rectangle.width + x;
  if (thread.is_helper || (only && *only != PixelOf(rectangle, thread.number)))
    thread.element.reset();
}

void Interpolate(const Step& step, const Resource& input, size_t first,
                 std::array<double, 2> offset, Cells value) {
  const Job& job = step.machine.job;
  const auto [column, row] = PixelOf(*job.pixels, step.thread.number);
  const double x = column + 0.5 + offset[0], y = row + 0.5 + offset[1];
  const Weights linear = WeightsAt(*job.pixels, x, y);
  Weights corrected = linear;
  const double inverse_w = ApplyPerspective(job, corrected);
  const bool is_linear =
      step.machine.annotations.Find(input.variable.id, spv::Decoration::NoPerspective).has_value();
  for (size_t i = 0; i < value.size(); ++i) {
    const spirv::Place scalar = input.Contents().Scalar(first + i);
    value[i] = {input.Read(scalar)};
    if (!scalar.type->Is(Op::OpTypeFloat)) continue;
    const double result = input.variable.built_in == spv::BuiltIn::FragCoord
                              ? std::array{x, y, Mix(input, 2, linear), inverse_w}[(first + i) % 4]
                              : Mix(input, first + i, is_linear ? linear : corrected);
    value[i].bits = spirv::FloatBits(result, scalar.type->width);
  }
}

}  // namespace weft::sim
