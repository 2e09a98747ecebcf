// The format is that of `Task.serialize` and `MsgPack.swift` in Swift Build. It is MessagePack,
// except that 0xE0 announces one unsigned byte, which throws LLVM's reader out of step.
#include "Inputs/Xcode/TaskStore.h"

#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/Support/Path.h"

namespace catscan {
namespace path = llvm::sys::path;

namespace {

/// The fields of a task that have stayed in place since Xcode 15.
enum Field : uint8_t { RuleField = 4, ArgvField = 6, DirectoryField = 9, ActionField = 12 };

/// An argument's tag when it stands for the folder that holds its path.
constexpr uint64_t ParentPathTag = 2;

/// The start of a value. The elements of an array follow it.
struct Item {
  enum : uint8_t { Scalar, Text, Array } Kind = Scalar;
  /// A scalar's bits, or the count of elements. A map is an array of its keys and values.
  uint64_t Number = 0;
  StringRef Bytes;
};

class StoreReader {
public:
  explicit StoreReader(StringRef Bytes) : Rest(Bytes) {}

  std::vector<Task> tasks() {
    std::vector<Task> Tasks;
    for (uint64_t Count = array(); Count > 0 && !Fault; --Count)
      if (Task Next = task(); !Next.Rule.empty() && isUsefulRule(Next.Rule.front()))
        Tasks.push_back(std::move(Next));
    return Tasks;
  }

  enum : uint8_t { None, CutShort, Foreign } Fault = None;

private:
  void foreign() { Fault = Fault ? Fault : Foreign; }

  StringRef bytes(uint64_t Count) {
    if (Count > Rest.size() && !Fault)
      Fault = CutShort;
    StringRef Taken = Rest.take_front(Count);
    Rest = Rest.substr(Count);
    return Taken;
  }

  uint64_t number(unsigned Width) {
    uint64_t Value = 0;
    for (unsigned char Byte : bytes(Width))
      Value = Value << 8 | Byte;
    return Value;
  }

  Item next() {
    uint64_t Tag = number(1);
    auto In = [&](uint64_t First, uint64_t Last) { return Tag >= First && Tag <= Last; };
    auto Sized = [&](uint64_t First, unsigned Width) { return number(Width << (Tag - First)); };
    if (In(0x80, 0x8F))
      return {Item::Array, (Tag & 0xF) * 2};
    if (In(0x90, 0x9F))
      return {Item::Array, Tag & 0xF};
    if (In(0xA0, 0xBF))
      return {Item::Text, 0, bytes(Tag & 0x1F)};
    if (In(0xC4, 0xC6))
      return {Item::Text, 0, bytes(Sized(0xC4, 1))};
    if (In(0xC7, 0xC9))
      return {Item::Scalar, 0, bytes(Sized(0xC7, 1) + 1)};
    if (In(0xCA, 0xCB))
      return {Item::Scalar, Sized(0xCA, 4)};
    if (In(0xCC, 0xD3))
      return {Item::Scalar, number(1U << (Tag & 3))};
    if (In(0xD4, 0xD8))
      return {Item::Scalar, 0, bytes((1U << (Tag - 0xD4)) + 1)};
    if (In(0xD9, 0xDB))
      return {Item::Text, 0, bytes(Sized(0xD9, 1))};
    if (In(0xDC, 0xDD))
      return {Item::Array, Sized(0xDC, 2)};
    if (In(0xDE, 0xDF))
      return {Item::Array, Sized(0xDE, 2) * 2};
    return {Item::Scalar, Tag == 0xE0 ? number(1) : Tag};
  }

  /// Passes over values of any depth without recursing. Calls `OnText` with each string in them.
  void skip(uint64_t Count, llvm::function_ref<void(StringRef)> OnText = {}) {
    for (; Count > 0 && !Fault; --Count) {
      Item Next = next();
      if (Next.Kind == Item::Array)
        Count += Next.Number;
      else if (Next.Kind == Item::Text && OnText)
        OnText(Next.Bytes);
    }
  }

  uint64_t array() {
    Item Next = next();
    if (Next.Kind != Item::Array)
      foreign();
    return Fault ? 0 : Next.Number;
  }

  /// A string, or from Xcode 16.4 on a pair of a tag and a string.
  std::string word() {
    Item Next = next();
    uint64_t Tag = 0;
    if (Next.Kind == Item::Array && Next.Number == 2) {
      Tag = next().Number;
      Next = next();
    }
    if (Next.Kind != Item::Text || Tag > ParentPathTag)
      foreign();
    return (Tag == ParentPathTag ? path::parent_path(Next.Bytes) : Next.Bytes).str();
  }

  Words words() {
    Words Result;
    for (uint64_t Count = array(); Count > 0 && !Fault; --Count)
      Result.push_back(word());
    return Result;
  }

  Task task() {
    uint64_t Fields = array();
    if (Fields <= ActionField) {
      foreign();
      return {};
    }
    Task Result;
    skip(RuleField);
    Result.Rule = words();
    if (Result.Rule.empty() || !isUsefulRule(Result.Rule.front())) {
      skip(Fields - RuleField - 1);
      return Result;
    }
    skip(ArgvField - RuleField - 1);
    Result.Argv = words();
    skip(DirectoryField - ArgvField - 1);
    Result.Directory = absolutePath(word());
    skip(ActionField - DirectoryField - 1);
    skip(1, [&](StringRef Text) {
      if (Text.contains(".xcbuilddata/attachments/"))
        Result.Attachment = Text;
    });
    skip(Fields - ActionField - 1);
    return Result;
  }

  StringRef Rest;
};

} // namespace

Expected<std::vector<Task>> readTaskStore(Path File) {
  auto Buffer = readFile(File);
  if (!Buffer)
    return makeError("{0}; build with Xcode 15 or later, or give catscan the log of a clean build",
                     llvm::toString(Buffer.takeError()));
  StoreReader Reader((*Buffer)->getBuffer());
  std::vector<Task> Tasks = Reader.tasks();
  if (Reader.Fault == StoreReader::CutShort)
    return makeError("{0} is cut short; let the build finish, or delete its XCBuildData folder and "
                     "build again",
                     displayPath(File));
  if (Reader.Fault)
    return makeError("{0} is not in the format of Xcode 15 to 26; give catscan the log of a clean "
                     "build instead",
                     displayPath(File));
  // The plan's folder may have moved since it was written.
  Path Attachments = absolutePath("../attachments", File);
  for (Task &Each : Tasks)
    if (!Each.Attachment.empty())
      Each.Attachment = absolutePath(fileName(Each.Attachment), Attachments);
  return Tasks;
}

} // namespace catscan
