#include "graph/vocabulary.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "base/fail.h"

namespace grince {
namespace {

constexpr Label small_labels = 256;

/// A bin for each degree below 8, then two for each doubling; the last takes all from 3072 on.
constexpr Index degree_bin(Index degree) {
  const auto capped = static_cast<unsigned>(std::min(degree, 3072));
  const int bits = static_cast<int>(std::bit_width(capped));
  return degree < 8 ? degree : 2 * bits + static_cast<Index>((capped >> (bits - 2)) & 1);
}
constexpr Index degree_bins = degree_bin(3072) + 1;

void for_each_node(const Dataset& data, const auto& visit) {
  for (Index index = 0; index < data.size(); ++index) {
    const GraphView graph = data[index];
    for (Index node = 0; node < graph.node_count(); ++node)
      visit(graph.nodes.labels[node], graph.nodes.attributes[node]);
  }
}

void fit_attribute_scaling(const Dataset& data, Vocabulary::Contents& contents) {
  const auto nodes = static_cast<double>(data.summary().nodes);
  std::vector<double>& mean = contents.attribute_mean;
  for_each_node(data, [&](auto /*labels*/, auto attributes) {
    std::ranges::transform(mean, attributes, mean.begin(), std::plus());
  });
  for (double& sum : mean) sum /= nodes;

  std::vector<double> squares(mean.size());
  for_each_node(data, [&](auto /*labels*/, auto attributes) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      squares[i] += (attributes[i] - mean[i]) * (attributes[i] - mean[i]);
  });
  for (std::size_t i = 0; i < mean.size(); ++i) {
    const double deviation = std::sqrt(squares[i] / nodes);
    const bool constant = deviation <= 1e-9 * std::abs(mean[i]);
    contents.attribute_scale[i] = constant ? 0 : 1 / deviation;  // nothing can be learned of a constant
  }
}

}  // namespace

Index Vocabulary::Column::search(Label label) const {
  if (label == masked_label) return unknown_slot() + 1;
  const auto found = std::ranges::lower_bound(known, label);
  return found != known.end() && *found == label ? first_slot + static_cast<Index>(found - known.begin())
                                                 : unknown_slot();
}

Vocabulary::Vocabulary(Contents contents) : contents_(std::move(contents)) {
  const std::vector<std::vector<Label>> constant{{0}};
  for (const auto& known : contents_.labels.empty() ? constant : contents_.labels) {
    Column column{.known = known, .first_slot = slot_count_, .slot_of_small = {}};
    for (Label label = 0; label < small_labels; ++label) column.slot_of_small.push_back(column.search(label));
    slot_count_ = column.search(masked_label) + 1;
    columns_.push_back(std::move(column));
  }
  first_degree_slot_ = slot_count_;
  slot_count_ += contents_.degree ? degree_bins : 0;
}

Vocabulary Vocabulary::fit(const Dataset& data, const FeatureOptions& options) {
  const Index attributes = options.attributes ? data.columns().node_attributes : 0;
  Contents contents{.labels = {},
                    .degree = options.degree,
                    .attribute_mean = std::vector<double>(attributes, 0),
                    .attribute_scale = std::vector<double>(attributes, 1)};
  if (attributes > 0 && options.standardise_attributes) fit_attribute_scaling(data, contents);

  std::vector<std::set<Label>> seen(data.columns().node_labels);
  for_each_node(data, [&](auto labels, auto /*attributes*/) {
    for (std::size_t column = 0; column < labels.size(); ++column) seen[column].insert(labels[column]);
  });
  for (const auto& labels : seen) contents.labels.emplace_back(labels.begin(), labels.end());
  return Vocabulary(std::move(contents));
}

std::vector<Index> Vocabulary::unknown_slots() const {
  std::vector<Index> slots(columns_.size());
  std::ranges::transform(columns_, slots.begin(), &Column::unknown_slot);
  return slots;
}

void Vocabulary::check_columns(const Columns& columns) const {
  const bool attributes_fit = attribute_count() == 0 || columns.node_attributes == attribute_count();
  if (columns.node_labels == count_of(contents_.labels) && attributes_fit) return;
  fail("the model reads {} node label and {} node attribute columns, but these graphs have {} and {}",
       contents_.labels.size(), attribute_count(), columns.node_labels, columns.node_attributes);
}

void Vocabulary::encode(const GraphView& graph, std::vector<Index>& slots,
                        std::vector<float>& attributes) const {
  Columns given = columns_of(graph);
  if (contents_.labels.empty() && given.node_labels == 1) given.node_labels = 0;  // it carries a mask
  check_columns(given);

  const Index nodes = graph.node_count();
  const Index per_node = slots_per_node();
  const std::size_t start = slots.size();
  slots.resize(start + static_cast<std::size_t>(nodes) * per_node, columns_[0].slot(0));
  const auto slots_of = [&](Index node) { return row_at(slots.data() + start, node, per_node); };
  for (Index column = 0; column < graph.nodes.labels.columns; ++column) {
    for (Index node = 0; node < nodes; ++node)
      slots_of(node)[column] = columns_[column].slot(graph.nodes.labels[node][column]);
  }
  if (contents_.degree) {
    for (Index node = 0; node < nodes; ++node)
      slots_of(node)[per_node - 1] = first_degree_slot_ + degree_bin(graph.degree(node));
  }
  if (attribute_count() == 0) return;
  for (Index node = 0; node < nodes; ++node) {
    for (Index i = 0; i < attribute_count(); ++i) {
      const double centred = graph.nodes.attributes[node][i] - contents_.attribute_mean[i];
      attributes.push_back(static_cast<float>(centred * contents_.attribute_scale[i]));
    }
  }
}

double Vocabulary::unknown_share(const Dataset& data) const {
  double unknown = 0;
  for_each_node(data, [&](auto labels, auto /*attributes*/) {
    bool known = true;
    for (std::size_t i = 0; i < labels.size(); ++i)
      known &= columns_[i].slot(labels[i]) != columns_[i].unknown_slot();
    unknown += known ? 0 : 1;
  });
  return unknown == 0 ? 0 : unknown / static_cast<double>(data.summary().nodes);
}

}  // namespace grince
