#include "Build/Json.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {

Expected<llvm::json::Value> takeJson(StringRef &Text) {
  if (!Text.starts_with("{") && !Text.starts_with("["))
    return makeError("it is not JSON");
  size_t Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (C == '"') {
      InString = !InString;
    } else if (InString) {
      I += C == '\\';
    } else if (C == '{' || C == '[') {
      if (++Depth > MaxJsonDepth)
        return makeError("it nests more than {0} deep", MaxJsonDepth);
    } else if ((C == '}' || C == ']') && --Depth == 0) {
      StringRef Value = Text.take_front(I + 1);
      Text = Text.drop_front(I + 1);
      // Recorders copy the bytes of a flag as they are.
      return llvm::json::isUTF8(Value) ? llvm::json::parse(Value)
                                       : llvm::json::parse(llvm::json::fixUTF8(Value));
    }
  }
  return makeError("it is cut short");
}

Expected<llvm::json::Value> readJson(Path File) {
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text.takeError();
  StringRef Rest = StringRef(*Text).ltrim();
  Expected<llvm::json::Value> Value = takeJson(Rest);
  if (!Value)
    return makeError("cannot read {0}: {1}", displayPath(File), llvm::toString(Value.takeError()));
  return Value;
}

} // namespace catscan
