#pragma once

#include <string>
#include <vector>

#include "base/span.h"
#include "grince/graph/dataset.h"
#include "grince/graph/features.h"

namespace grince {

/// Turns node features into the encoder's input, the same way for new data as for the training data.
///
/// Every label column, and the degree, gives a node one *slot*: a row of the first layer's weight. A column
/// has a slot for each known label, one for all unknown labels, and one for `masked_label`.
class Vocabulary {
 public:
  /// What a model file stores.
  struct Contents {
    std::vector<std::vector<Label>> labels;  ///< for each column, ascending
    bool degree = false;
    std::vector<double> attribute_mean;  ///< empty if attributes are not read
    std::vector<double> attribute_scale;
  };

  explicit Vocabulary(Contents contents);
  static Vocabulary fit(const Dataset& data, const FeatureOptions& options);

  [[nodiscard]] const Contents& contents() const { return contents_; }
  [[nodiscard]] Index slot_count() const { return slot_count_; }
  [[nodiscard]] Index slots_per_node() const { return count_of(columns_) + (contents_.degree ? 1 : 0); }
  [[nodiscard]] Index attribute_count() const { return count_of(contents_.attribute_mean); }
  [[nodiscard]] std::vector<Index> unknown_slots() const;

  /// Throws unless the columns that are read are those of the training data.
  void check_columns(const Columns& columns) const;

  /// Appends each node's slots and scaled attributes.
  void encode(const GraphView& graph, std::vector<Index>& slots, std::vector<float>& attributes) const;

  /// The share of nodes with a label that the training data lacked.
  [[nodiscard]] double unknown_share(const Dataset& data) const;

 private:
  struct Column {
    std::vector<Label> known;
    Index first_slot;
    std::vector<Index> slot_of_small;  // the usual labels, without a search

    [[nodiscard]] Index unknown_slot() const { return first_slot + count_of(known); }
    [[nodiscard]] Index search(Label label) const;
    [[nodiscard]] Index slot(Label label) const {
      return label >= 0 && label < count_of(slot_of_small) ? slot_of_small[label] : search(label);
    }
  };

  Contents contents_;
  std::vector<Column> columns_;
  Index first_degree_slot_ = 0;
  Index slot_count_ = 0;
};

}  // namespace grince
