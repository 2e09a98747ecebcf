// Turns Xcode targets into compile and link steps.
#pragma once

#include "Inputs/Checkout/Workspace.h"
#include "Inputs/ListFiles.h"

namespace catscan {

class TargetSteps {
public:
  TargetSteps(Workspace &Space, CheckoutContext &R) : Space(Space), R(R) {}

  /// Adds the steps of a target and of all that it links, unless they are there. Returns its
  /// output.
  Path add(const ListedTarget &Listed, const PlatformInfo &On);

  bool has(const ListedTarget &Listed) const { return Added.contains(&Listed); }
  /// Whether most of the target's sources are in targets that have been added, other than tests.
  bool covers(const ListedTarget &Listed, const PlatformInfo &On);

private:
  void addCompiles(XcodeTarget &T, LinkStep &Step);
  std::vector<std::string> commonFlags(XcodeTarget &T, Language Lang);
  /// The step that the target's settings alone give.
  LinkStep readLinkSettings(XcodeTarget &T, BinaryKind Kind);
  /// Points an input that a target makes, or that is in an xcframework, at that file.
  void resolve(XcodeTarget &T, const LinkStep &Step, LinkInput &Input);
  void addLinkPhase(XcodeTarget &T, LinkStep &Step);
  void addLinkedFile(XcodeTarget &T, XcodeObject Item, LinkStep &Step);
  void addImportedFrameworks(XcodeTarget &T, LinkStep &Step);
  void markMerged(XcodeTarget &T, LinkStep &Step);
  void addHost(XcodeTarget &T, LinkStep &Step);
  /// Null if no target makes the product.
  const ListedTarget *chooseMaker(XcodeTarget &T, StringRef Product, ArrayRef<Path> Searched);

  Workspace &Space;
  CheckoutContext &R;
  ListFiles Lists;
  std::map<std::pair<const ListedTarget *, const PlatformInfo *>, Path> Outputs;
  llvm::DenseSet<const ListedTarget *> Added;
  llvm::DenseSet<Name> Made;
  /// The products that another target may merge.
  llvm::DenseSet<Name> Mergeable;
  llvm::DenseSet<Name> Compiled;
  /// The packages that each static library leaves to the image that links it.
  llvm::DenseMap<Name, std::vector<LinkInput>> Deferred;
  unsigned Depth = 0;
};

} // namespace catscan
