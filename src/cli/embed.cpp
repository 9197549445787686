#include "base/fail.h"
#include "base/span.h"
#include "cli/command.h"
#include "grince/base/files.h"
#include "grince/datasets/arrays.h"
#include "grince/report/report.h"
#include "report/json.h"

namespace grince::cli {
namespace {

namespace fs = std::filesystem;

void run(const Call& call) {
  const fs::path out = call.required("out");
  const bool as_npy = out.extension() == ".npy";
  require(as_npy || out.extension() == ".csv", "--out must end in .npy or .csv, got '{}'", out.string());
  const fs::path ids = fs::path(out).replace_extension(".ids.npy");
  const fs::path labels = fs::path(out).replace_extension(".labels.npy");
  for (const fs::path& path : as_npy ? std::vector{out, ids, labels} : std::vector{out})
    call.check_output(path);

  const Model model = Model::load(call.arguments[0]);
  const Dataset data = call.load(call.arguments[1]);
  const Matrix embeddings = model.embed(
      data, {.same_labels = call.is_on("same-labels"), .device = call.device(), .on_warning = warn});

  const Index skipped = data.summary().skipped;
  Json object{{"rows", embeddings.rows()},
              {"columns", embeddings.cols()},
              {"skipped", skipped},
              {"out", out.string()}};
  if (as_npy) {
    std::vector<Index> numbers(data.size());
    std::iota(numbers.begin(), numbers.end(), 1);
    write_npy(out, embeddings);
    write_npy(ids, numbers);
    object["ids"] = ids.string();
    if (!data.labels().empty()) {
      write_npy(labels, data.labels());
      object["labels"] = labels.string();
    } else if (fs::exists(labels)) {
      warn(fmt::format("these graphs have no labels, and {} was not written for them", labels.string()));
    }
  } else {
    write_file(out, to_csv(embeddings, data));
  }

  if (call.is_on("json")) return fmt::print("{}", document(object));
  fmt::print("Wrote {} rows of {} to {}{}\n", embeddings.rows(), embeddings.cols(), out.string(),
             skipped > 0 ? fmt::format(" ({} are blank: graphs without nodes)", skipped) : "");
  for (const char* key : {"ids", "labels"}) {
    if (object.contains(key)) fmt::print("Wrote their {} to {}\n", key, object[key].get<std::string>());
  }
}

}  // namespace

Command embed_command() {
  return {"embed",
          "MODEL DATA --out X.npy",
          "Write an embedding for each graph.",
          {{"out", "X.csv, or X.npy with X.ids.npy and X.labels.npy beside it", ""},
           {"same-labels", "DATA numbers its node labels as the training data did", "false"}},
          run};
}

}  // namespace grince::cli
