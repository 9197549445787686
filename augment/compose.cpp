#include "augment/rate.h"
#include "base/span.h"

namespace grince {
namespace {

/// The name in brackets if it would otherwise bind less tightly than the operator around it.
std::string operand(const Augmentation& part, std::string_view looser_operators) {
  return part.name.find_first_of(looser_operators) == std::string::npos ? part.name : "(" + part.name + ")";
}

std::string joined_names(const std::vector<Augmentation>& parts, std::string_view separator) {
  require(!parts.empty(), "a sequence or a choice needs at least one augmentation");
  if (parts.size() == 1) return parts.front().name;
  std::string name = operand(parts.front(), ",");
  for (const Augmentation& part : std::span(parts).subspan(1))
    name.append(separator).append(operand(part, ","));
  return name;
}

}  // namespace

Augmentation Augmentation::at(double rate) const {
  check_rate(rate);
  return {fmt::format("{}:{}", operand(*this, ",+"), rate),
          [inner = apply, rate](const GraphView& graph, double /*ignored*/, Random& random) {
            return inner(graph, rate, random);
          }};
}

Augmentation sequence(std::vector<Augmentation> steps) {
  return {joined_names(steps, "+"),
          [steps = std::move(steps)](const GraphView& graph, double rate, Random& random) {
            Graph view = steps.front().apply(graph, rate, random);
            for (const Augmentation& step : std::span(steps).subspan(1))
              view = step.apply(view, rate, random);
            return view;
          }};
}

Augmentation random_choice(std::vector<Augmentation> pool) {
  return {joined_names(pool, ","),
          [pool = std::move(pool)](const GraphView& graph, double rate, Random& random) {
            return pool[random.below(count_of(pool))].apply(graph, rate, random);
          }};
}

}  // namespace grince
