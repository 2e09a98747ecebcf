// Reads a YAML file of known shape, with the line of every mistake.
#pragma once

#include "Support/Location.h"

#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <functional>

namespace catscan {

/// LLVM parses a node when it is visited, and this stops at the first fault. So nothing nests
/// deeper than the expected shape, and no alias is followed.
class YamlReader {
public:
  using Node = llvm::yaml::Node;

  struct Key {
    StringRef Id;
    std::function<void(Node &)> Read;
  };

  /// `Text` must outlive the reader.
  YamlReader(Path File, StringRef Text);

  /// Reads the file's one document, which is a mapping or is empty. Returns the first fault.
  Error read(ArrayRef<Key> Keys);

  void mapping(Node &Value, ArrayRef<Key> Keys);
  /// A mapping whose keys are the user's.
  void entries(Node &Value, llvm::function_ref<void(Node &, Node &)> Read);
  /// A list; anything else counts as a list of one.
  void list(Node &Value, llvm::function_ref<void(Node &)> Read);
  std::string string(Node &Value);
  std::string choice(Node &Value, ArrayRef<std::string> Allowed);

  Location locate(const Node &Value);
  void fail(const Node &At, StringRef Message);
  /// Fails if `Outcome` is an error.
  void require(const Node &At, Error Outcome);

private:
  bool failed() const { return !Fault.empty(); }

  Path File;
  llvm::SourceMgr Sources;
  std::optional<llvm::yaml::Stream> Input;
  const Node *LastKey = nullptr;
  std::string Fault;
};

} // namespace catscan
