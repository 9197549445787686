#include <fmt/format.h>

#include "cli/command.h"
#include "report/json.h"

namespace grince::cli {
namespace {

void run(const Call& call) {
  const Dataset data = call.load(call.arguments[0]);
  const DatasetSummary summary = data.summary();
  const Columns& columns = data.columns();
  const EdgeRepairs& repairs = data.repairs;
  if (call.is_on("json")) {
    Json object{{"dataset", data.name()}};
    object.update(json_of(summary));
    object["columns"] = {{"node_labels", columns.node_labels},
                         {"node_attributes", columns.node_attributes},
                         {"edge_labels", columns.edge_labels},
                         {"edge_attributes", columns.edge_attributes},
                         {"graph_attributes", data.graph_attributes().columns}};
    object["repairs"] = {{"repeated_edges", repairs.repeats},
                         {"one_way_edges", repairs.one_way},
                         {"self_loops", repairs.loops}};
    return fmt::print("{}", document(object));
  }

  const auto row = [](std::string_view name, const auto& value) { fmt::print("  {:<10}{}\n", name, value); };
  const auto row_if_any = [&](std::string_view name, std::int64_t count, std::string_view what) {
    if (count > 0) row(name, fmt::format("{} {}", count, what));
  };
  fmt::print("{}\n", data.name());
  row("graphs", summary.graphs);
  row("nodes", summary.nodes);
  row("edges", summary.edges);
  row("classes", summary.classes);
  row("features", columns == Columns{} ? "none" : to_string(columns));
  row_if_any("targets", data.graph_attributes().columns, "real-valued for each graph");
  row_if_any("skipped", summary.skipped, "graph ids without nodes");
  row_if_any("repaired", repairs.repeats, "repeated edge listings, counted once");
  row_if_any("repaired", repairs.one_way, "edges listed one way only, made undirected");
  row_if_any("repaired", repairs.loops, "self loops, dropped");
}

}  // namespace

Command info_command() {
  return {"info", "DATA", "Count a data set's graphs, nodes, edges and classes.", {}, run};
}

}  // namespace grince::cli
