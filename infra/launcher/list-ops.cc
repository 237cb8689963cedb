// Writes the signature of every TensorFlow op to a file. The tracer needs them, and the addon
// has no call that returns them.
#include <fstream>

#include "tensorflow/c/c_api.h"

int main(int, char** argv) {
  const TF_Buffer* ops = TF_GetAllOpList();
  std::ofstream file(argv[1], std::ios::binary);
  file.write(static_cast<const char*>(ops->data), ops->length).flush();
  return file ? 0 : 1;
}
