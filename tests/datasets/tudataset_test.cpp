#include <catch2/generators/catch_generators.hpp>

#include "grince/datasets/load.h"
#include "grince/datasets/synthetic.h"
#include "support/files.h"
#include "support/graphs.h"

namespace grince::test {
namespace {

/// The toy set with some files replaced.
Dataset read_toy(Files changes = {}) {
  changes.merge(toy_files());
  return read_tudataset(Scratch(changes).path());
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

Files with_prefix(const std::string& prefix) {
  Files files;
  for (const auto& [name, text] : toy_files()) files[prefix + name] = text;
  return files;
}

void check_is_toy(const Dataset& data) {
  CHECK(data.hash() == read_toy().hash());
  CHECK(data.labels() == std::vector{-1, 1});
  CHECK(data.name() == "TOY");
}

}  // namespace

TEST_CASE("every part of the TUDataset format is read") {
  const Dataset data = read_toy({{"TOY_edge_attributes.txt", "1\n2\n3\n4\n5\n6\n7\n8\n"},
                                 {"TOY_graph_attributes.txt", "0.25\n0.75\n"}});
  REQUIRE(data.size() == 2);
  CHECK(same_graph(data[1], Graph(2, {{0, 1}, {1, 0}}, {.labels = {{7, 6}}, .attributes = {{5, 6, 7, 8}, 2}},
                                  {.labels = {{4, 4}}, .attributes = {{7, 8}}})));
  CHECK(data[0].arcs.labels[data[0].find_arc(2, 0)][0] == 3);
  CHECK(data.labels() == std::vector{-1, 1});
  CHECK(data.graph_attributes()[1][0] == 0.75F);
  CHECK(data.repairs == EdgeRepairs{});
}

TEST_CASE("files as people save them give the clean result") {
  using Edit = std::string (*)(const std::string&);
  const Edit edit = GENERATE(
      as<Edit>{}, [](const std::string& text) { return replaced(text, ", ", ","); },
      [](const std::string& text) { return replaced(text, ", ", " ,  "); },
      [](const std::string& text) { return replaced(text, ", ", "\t"); },
      [](const std::string& text) { return replaced(text, ", ", "  "); },
      [](const std::string& text) { return replaced(text, "\n", "\r\n"); },
      [](const std::string& text) { return replaced(text, "\n", "\r"); },
      [](const std::string& text) { return replaced(text, "\n", " \n\n  "); },
      [](const std::string& text) { return replaced(text, "\n", ",\n") + ",,\n"; },
      [](const std::string& text) { return replaced(text, "0.000877", "8.77E-4"); },
      [](const std::string& text) { return replaced(text, "2\n", "+2.000e+00\n"); },
      [](const std::string& text) { return replaced(replaced(text, ", ", ";"), ".", ","); },
      [](const std::string& text) { return text.substr(0, text.size() - 1); },
      [](const std::string& text) { return "\xEF\xBB\xBF" + text; });
  Files files = toy_files();
  for (auto& [name, text] : files) text = edit(text);
  CAPTURE(files.at("TOY_node_attributes.txt"));
  check_is_toy(read_toy(files));
}

TEST_CASE("a data set is found in a renamed folder, in PyG's layout, and in an untidy archive") {
  check_is_toy(read_tudataset(Scratch(with_prefix("renamed/")) / "renamed"));
  check_is_toy(read_tudataset(Scratch(with_prefix("TOY/raw/")) / "TOY"));
  Files members = with_prefix("TOY//");
  members.insert(
      {{"TOY//README.txt~", "hello"}, {"__MACOSX/TOY/._TOY_A.txt", "\1\2"}, {"notes_node_labels.txt", "x"}});
  check_is_toy(read_tudataset(Scratch(Files{{"other name.zip", zip(members)}}) / "other name.zip"));
}

TEST_CASE("a folder with no data set, half of one, or two says so") {
  CHECK_THROWS_WITH(read_tudataset(Scratch().path()), ContainsSubstring("no TUDataset files"));
  CHECK_THROWS_WITH(read_tudataset(Scratch(Files{{"X_A.txt", ""}}).path()),
                    ContainsSubstring("X_graph_indicator.txt is missing"));
  Files both = with_prefix("a/");
  both.merge(with_prefix("b/"));
  CHECK_THROWS_WITH(read_tudataset(Scratch(both).path()), ContainsSubstring("several data sets"));
  const std::string archive = zip(toy_files());
  CHECK_THROWS_WITH(read_tudataset(Scratch(Files{{"cut.zip", archive.substr(0, 60)}}) / "cut.zip"),
                    ContainsSubstring("cut.zip"));
}

TEST_CASE("repeated and one-way edges and loops are repaired and reported") {
  const Dataset data = read_toy({{"TOY_A.txt", "1,2\n1,2\n2,1\n2,1\n2,3\n3,3\n4,5\n4,5\n"}});
  CHECK(data.summary().edges == 3);
  CHECK(data.repairs == EdgeRepairs{.repeats = 3, .one_way = 2, .loops = 1});
}

TEST_CASE("graph ids without nodes are skipped, and the other labels stay aligned") {
  const Dataset data =
      read_toy({{"TOY_graph_indicator.txt", "2\n2\n2\n4\n4\n"}, {"TOY_graph_labels.txt", "9\n0\n9\n5\n"}});
  CHECK(data.summary().skipped == 2);
  CHECK(pick(data.labels(), data.usable()) == std::vector{0, 5});
}

TEST_CASE("a stray label is an error also where some ids have no nodes, since it would shift the others") {
  CHECK_THROWS_WITH(
      read_toy({{"TOY_graph_indicator.txt", "1\n1\n1\n3\n3\n"}, {"TOY_graph_labels.txt", "0\n1\n2\n3\n"}}),
      ContainsSubstring("has 4 rows"));
}

TEST_CASE("one of several sets in a folder is named by any of its files, whatever the case of their prefix") {
  Files files = toy_files();
  files.merge(with_prefix("OTHER"));
  files["toy_node_labels.txt"] = files.extract("TOY_node_labels.txt").mapped();
  const Scratch folder(files);
  CHECK_THROWS_WITH(read_tudataset(folder.path()), ContainsSubstring(folder / "TOY_A.txt"));
  check_is_toy(load_dataset(folder / "TOY_A.txt"));
}

TEST_CASE("a folder of results does not hide the data set of its name") {
  const Scratch folder(Files{{"TOY/results.json", "{}"}, {"sets/TOY.zip", zip(toy_files())}});
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  CHECK_NOTHROW(check_is_toy(load_dataset("TOY", {.data_folder = "sets"})));
  std::filesystem::current_path(before);
}

TEST_CASE("nodes need not be listed graph by graph") {
  const Scratch folder(Files{{"X_A.txt", "1,3\n"},
                             {"X_graph_indicator.txt", "2\n1\n2\n"},
                             {"X_node_labels.txt", "4,0\n5,0\n6,1\n"}});
  const Dataset data = read_tudataset(folder.path());
  CHECK(same_graph(data[1], Graph(2, {{0, 1}}, {.labels = {{4, 0, 6, 1}, 2}})));
  CHECK(data.labels().empty());
}

TEST_CASE("real-valued graph labels are targets, not classes") {
  const Dataset data = read_toy({{"TOY_graph_labels.txt", "0.5\n2\n"}});
  CHECK(data.labels().empty());
  CHECK(copy_of(data.graph_attributes().values) == std::vector{0.5F, 2.0F});
}

TEST_CASE("a faulty file is an error with its name, line and cause") {
  const auto [name, text, message] = GENERATE(table<std::string, std::string, std::string>({
      {"A", "1,2\n\n2,6\n", ":3: node 6 does not exist (TOY_graph_indicator.txt lists 5 nodes)"},
      {"A", "1,2\n0,1\n", ":2: node 0 does not exist (ids start at 1)"},
      {"A", "1,2\n3,4\n", ":2: the edge joins node 3 of graph 1 to node 4 of graph 2"},
      {"A", "1,2\n2,1,3\n", ":2: 3 values, but line 1 has 2"},
      {"A", "1,2,1\n", ":1: 3 values in a row, expected 2"},
      {"A", "1,4000000000\n", ":1: \"4000000000\" is beyond the limit"},
      {"A", "source,target\n1,2\n", ":1: \"source\" is not a number (these files have no header)"},
      {"A", "1,2\n2;1\n", ":2: \"2;1\" is not one number"},
      {"A",
       std::string("\xFF\xFE"
                   "1\0,\0"
                   "2\0",
                   8),
       ":1: this is not plain text"},
      {"node_labels", "1\n2\n3\n4\n", ":5: the file has 4 rows, but TOY_graph_indicator.txt lists 5 nodes"},
      {"node_labels", "1\n2\n3.5\n4\n5\n", ":3: \"3.5\" is not a whole number"},
      {"node_attributes", "1\n2\nnan\n4\n5\n", ":3: \"nan\" is not a finite number"},
      {"node_attributes", "1,2,3\n1,,3\n", ":2: a value is missing"},
      {"edge_labels", "1\n", ":2: the file has 1 rows, but TOY_A.txt lists 8 edges"},
      {"graph_labels", "1\n2\n3\n", ":3: the file has 3 rows, but TOY_graph_indicator.txt lists 2 graphs"},
      {"graph_indicator", "1\n1\n1\n2\n2000000000\n", ":5: graph 2000000000 leaves more than the limit"},
      {"graph_indicator", "", ":1: the file lists no nodes"},
  }));
  const std::string file = "TOY_" + name + ".txt";
  CHECK_THROWS_WITH(read_toy({{file, text}}), ContainsSubstring(file + message));
}

TEST_CASE("the synthetic set follows its seed, size and density") {
  CHECK(planted_motifs({.graphs = 9}).hash() == load_dataset("demo:graphs=9").hash());
  CHECK(planted_motifs({.graphs = 9}).hash() != planted_motifs({.graphs = 9, .seed = 1}).hash());
  const DatasetSummary dense = planted_motifs({.graphs = 30, .nodes = 150, .degree = 20}).summary();
  CHECK(dense.classes == 3);
  CHECK(dense.nodes / 30 > 180);
  CHECK(dense.edges / 30 > 1400);
  CHECK_THAT(load_dataset("demo:graphs=3").name(), ContainsSubstring("synthetic"));
}

}  // namespace grince::test
