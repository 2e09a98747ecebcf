#include "Load/PluginFacts.h"

#include "Extract/Clang/FrontEndFlags.h"
#include "Store/Encoding.h"
#include "Store/ObjectFacts.h"
#include "Support/Files.h"
#include "Support/Folders.h"
#include "Support/Text.h"

namespace catscan {
namespace {

using Time = llvm::sys::TimePoint<>;

class FactsReader {
public:
  /// An error says why the step's facts file cannot be used.
  Expected<Unit> read(const CompileStep &Step) {
    Path File = factsFileOf(Step.Object);
    Expected<ObjectFacts> Stored = openCurrent(File);
    if (!Stored)
      return Stored.takeError();
    if (Stored->Facts.File != Step.Source || Stored->Directory != Step.Directory ||
        !Flags.match(Step, Stored->Arguments))
      return makeError("they come from another command");
    for (Path Import : Stored->Imports)
      if (std::optional<Time> Changed = lastChange(Import); !Changed || Changed > modified(File))
        return makeError("{0} is missing or out of date", displayPath(Import));
    return std::move(Stored->Facts);
  }

private:
  Expected<ObjectFacts> openCurrent(Path File) {
    auto Bytes = readFile(File);
    if (!Bytes)
      return Bytes.takeError();
    Expected<ObjectFacts> Stored = decode<ObjectFacts>(ObjectFactsKind, (*Bytes)->getBuffer());
    if (!Stored)
      return Stored;
    if (Stored->Extractor != Extractor)
      return makeError("another version of catscan wrote them");
    for (Stamp &S : Stored->Stamps) {
      auto [Entry, New] = Current.try_emplace({S.File, S.Contents});
      if (New)
        Entry->second = refresh(S);
      if (!Entry->second)
        return makeError("{0} has changed", displayPath(S.File));
    }
    for (Path Found : Stored->Found)
      if (!llvm::sys::fs::exists(Found.str()))
        return makeError("{0} is gone", displayPath(Found));
    return Stored;
  }

  /// When the headers of a precompiled file last changed, if its facts file is current. That file
  /// may have been written after an object was, so it vouches only for objects newer than this.
  std::optional<Time> lastChange(Path Import) {
    auto [Entry, New] = Changes.try_emplace(Import);
    if (auto Stored = New ? llvm::expectedToOptional(openCurrent(Import)) : std::nullopt) {
      Entry->second = Time();
      for (const Stamp &S : Stored->Stamps)
        Entry->second = std::max(Entry->second, modified(S.File));
    }
    return Entry->second;
  }

  const std::string Extractor = extractorIdentity();
  FrontEndFlags Flags;
  llvm::DenseMap<std::pair<Name, uint64_t>, bool> Current;
  llvm::DenseMap<Name, std::optional<Time>> Changes;
};

} // namespace

void takePluginFacts(std::vector<const CompileStep *> &Unread, FactStore &Into,
                     LoadObserver &Observer) {
  FactsReader Reader;
  llvm::erase_if(Unread, [&](const CompileStep *Step) {
    // The steps of a checkout were never run.
    if (Step->Object.empty() || Step->Origin == StepOrigin::Checkout ||
        !llvm::sys::fs::exists(factsFileOf(Step->Object).str()))
      return false;
    Expected<Unit> Facts = Reader.read(*Step);
    if (!Facts) {
      Observer.route(Step->Source, text("the plugin's facts are not used: {0}",
                                        llvm::toString(Facts.takeError())));
      return false;
    }
    Observer.route(Step->Source, "read from the plugin's facts");
    Into.set(*Step, std::move(*Facts));
    return true;
  });
}

} // namespace catscan
