#include "Support/Yaml.h"

#include "Support/Files.h"
#include "Support/Text.h"

namespace catscan {
namespace yaml = llvm::yaml;

YamlReader::YamlReader(Path File, StringRef Text) : File(File) {
  Sources.setDiagHandler(
      [](const llvm::SMDiagnostic &Said, void *Context) {
        auto *Self = static_cast<YamlReader *>(Context);
        if (!Self->failed())
          Self->Fault = text("{0}:{1}:{2}: it is not valid YAML: {3}", displayPath(Self->File),
                             Said.getLineNo(), Said.getColumnNo() + 1, Said.getMessage());
      },
      this);
  Input.emplace(Text, Sources);
}

Error YamlReader::read(ArrayRef<Key> Keys) {
  bool First = true;
  for (auto Document = Input->begin(); Document != Input->end(); ++Document) {
    Node *Top = Document->getRoot();
    if (Top && !std::exchange(First, false) && !llvm::isa<yaml::NullNode>(Top))
      fail(*Top, "a second document starts here; remove the '---' before it");
    else if (Top)
      mapping(*Top, Keys);
    if (failed())
      return llvm::createStringError(Fault);
  }
  return failed() ? llvm::createStringError(Fault) : Error::success();
}

void YamlReader::entries(Node &Value, llvm::function_ref<void(Node &, Node &)> Read) {
  auto *Map = llvm::dyn_cast<yaml::MappingNode>(&Value);
  if (!Map && !llvm::isa<yaml::NullNode>(Value))
    fail(Value, "expected keys with values, as in 'key: value'");
  if (!Map || failed())
    return;
  llvm::StringSet<> Seen;
  for (yaml::KeyValueNode &Entry : *Map) {
    Node *Word = Entry.getKey();
    LastKey = Word;
    if (Word && !Seen.insert(string(*Word)).second)
      fail(*Word, text("'{0}' is given twice", string(*Word)));
    // A node that cannot be parsed is null, and has been reported.
    if (Node *Given = Word && !failed() ? Entry.getValue() : nullptr)
      Read(*Word, *Given);
    if (failed())
      return;
  }
}

void YamlReader::mapping(Node &Value, ArrayRef<Key> Keys) {
  entries(Value, [&](Node &Word, Node &Given) {
    std::string Id = string(Word);
    std::vector<std::string> Ids;
    for (const Key &Known : Keys) {
      if (Known.Id == Id)
        return Known.Read(Given);
      Ids.push_back(Known.Id.str());
    }
    std::string Hint = didYouMean(Id, Ids);
    fail(Word, text("unknown key '{0}'{1}", Id,
                    Hint.empty() ? "; the keys here are " + prose(Ids, "and", Ids.size()) : Hint));
  });
}

void YamlReader::list(Node &Value, llvm::function_ref<void(Node &)> Read) {
  if (auto *Items = llvm::dyn_cast<yaml::SequenceNode>(&Value)) {
    for (Node &Item : *Items) {
      Read(Item);
      if (failed())
        return;
    }
  } else if (!llvm::isa<yaml::NullNode>(Value)) {
    Read(Value);
  }
}

std::string YamlReader::string(Node &Value) {
  llvm::SmallString<64> Storage;
  if (auto *Scalar = llvm::dyn_cast<yaml::ScalarNode>(&Value))
    return Scalar->getValue(Storage).str();
  if (auto *Block = llvm::dyn_cast<yaml::BlockScalarNode>(&Value))
    return Block->getValue().trim().str();
  if (llvm::isa<yaml::NullNode>(Value))
    fail(Value, "a value is missing; quote it if it starts with # or !");
  fail(Value, "expected one piece of text; quote it if it starts with *, ! or [");
  return "";
}

std::string YamlReader::choice(Node &Value, ArrayRef<std::string> Allowed) {
  std::string Word = string(Value);
  if (!llvm::is_contained(Allowed, Word))
    fail(Value, text("expected {0}, not '{1}'", prose(Allowed, "or"), Word));
  return Word;
}

Location YamlReader::locate(const Node &Value) {
  // LLVM gives an alias and a missing value the place of whatever follows them.
  llvm::SMLoc Start =
      (LastKey && llvm::isa<yaml::NullNode>(Value) ? *LastKey : Value).getSourceRange().Start;
  if (const auto *Alias = llvm::dyn_cast<yaml::AliasNode>(&Value))
    Start = llvm::SMLoc::getFromPointer(Alias->getName().data() - 1);
  if (Sources.FindBufferContainingLoc(Start) == 0)
    return {File, 1, 1};
  auto [Line, Column] = Sources.getLineAndColumn(Start);
  return {File, Line, Column};
}

void YamlReader::fail(const Node &At, StringRef Message) {
  Location Where = locate(At);
  if (!failed())
    Fault = text("{0}:{1}:{2}: {3}", displayPath(File), Where.Line, Where.Column, Message);
}

void YamlReader::require(const Node &At, Error Outcome) {
  if (Outcome)
    fail(At, llvm::toString(std::move(Outcome)));
}

} // namespace catscan
