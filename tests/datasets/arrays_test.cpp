#include "grince/datasets/arrays.h"

#include "support/files.h"

namespace grince::test {
namespace {

template <class T>
std::string npy(const std::string& header, const std::vector<T>& values) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

}  // namespace

TEST_CASE("arrays are written as NumPy writes them, and read back") {
  const Scratch folder;
  const Matrix matrix{{1, 2, 3}, {4, 5, 6.5}};
  write_npy(folder / "x.npy", matrix);
  write_npy(folder / "y.npy", std::vector{-1, 7});
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";
  header.resize(117, ' ');
  CHECK(read_file(folder / "x.npy") == npy(header + "\n", std::vector<float>{1, 2, 3, 4, 5, 6.5}));
  CHECK(read_npy_matrix(folder / "x.npy") == matrix);
  CHECK(read_npy_integers(folder / "y.npy") == std::vector{-1, 7});
}

TEST_CASE("doubles in column order and a column of 64-bit labels are read") {
  const Scratch folder(Files{{"x", npy("{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }",
                                       std::vector<double>{1, 4, 2, 5, 3, 6})},
                             {"y", npy("{'descr': '<i8', 'fortran_order': False, 'shape': (2, 1), }",
                                       std::vector<std::int64_t>{3, -2})}});
  CHECK(read_npy_matrix(folder / "x") == Matrix{{1, 2, 3}, {4, 5, 6}});
  CHECK(read_npy_integers(folder / "y") == std::vector{3, -2});
}

TEST_CASE("an array that is not what it should be is refused") {
  const std::vector<float> two{0.5, 1};
  const Scratch folder(Files{{"lies", npy("{'descr': '<f4', 'shape': (2000000000, 2000000000)}", two)},
                             {"real", npy("{'descr': '<f4', 'shape': (2,)}", two)},
                             {"objects", npy("{'descr': '|O', 'shape': (2,)}", two)},
                             {"text", "1,2,3\n4,5,6\n7,8,9\n"}});
  CHECK_THROWS_WITH(read_npy_matrix(folder / "lies"), ContainsSubstring("the header promises"));
  CHECK_THROWS_WITH(read_npy_matrix(folder / "real"), ContainsSubstring("expected 2 dimensions"));
  CHECK_THROWS_WITH(read_npy_integers(folder / "real"), ContainsSubstring("item 0 is 0.5"));
  CHECK_THROWS_WITH(read_npy_integers(folder / "objects"), ContainsSubstring("|O"));
  CHECK_THROWS_WITH(read_npy_matrix(folder / "text"), ContainsSubstring("not a .npy file"));
}

}  // namespace grince::test
