#include "Inputs/Sdk.h"

#include "Steps.h"
#include "Support/Files.h"

#include <cstdlib>

namespace catscan {
namespace {

/// The scratch folder stands in for a Mac's disk.
class Sdk : public StepsTest {
protected:
  Sdk() {
    for (const char *Variable : {"SDKROOT", "DEVELOPER_DIR"}) {
      if (const char *Value = std::getenv(Variable))
        Saved[Variable] = Value;
      unsetenv(Variable);
    }
  }
  void TearDown() override {
    for (const char *Variable : {"SDKROOT", "DEVELOPER_DIR"})
      Saved.contains(Variable) ? setenv(Variable, Saved[Variable].c_str(), 1) : unsetenv(Variable);
  }

  std::string install(const std::string &Folder) {
    write(Folder + "/SDKSettings.json");
    return Folder;
  }
  std::string inXcode(StringRef App, StringRef Kind, StringRef Version = "") {
    return install(text("{0}/Contents/Developer/Platforms/{1}.platform/Developer/SDKs/{1}{2}.sdk",
                        App, Kind, Version));
  }
  std::string find(Platform On, bool Simulator = false, Path Given = {}) {
    std::string Found = findSdk({infoOf(On), Simulator}, Given, Dir.path().str()).string();
    // The scratch folder may lie behind a link.
    return Found.substr(
        Found.empty() ? 0 : Found.find(fileName(Dir.path())) + fileName(Dir.path()).size() + 1);
  }

  llvm::StringMap<std::string> Saved;
};

TEST_F(Sdk, EachPlaceBeatsTheOneBefore) {
  EXPECT_EQ(find(Platform::MacOS), "");
  std::string Best = install("Library/Developer/CommandLineTools/SDKs/MacOSX.sdk");
  EXPECT_EQ(find(Platform::MacOS), Best);
  EXPECT_EQ(find(Platform::IOS), "");

  Best = inXcode("Applications/Xcode.app", "MacOSX");
  EXPECT_EQ(find(Platform::MacOS), Best);

  Best = inXcode("Beta.app", "MacOSX");
  write("var/db/other");
  ASSERT_FALSE(llvm::sys::fs::create_link(Dir.path("Beta.app/Contents/Developer").str(),
                                          Dir.path("var/db/xcode_select_link").str()));
  EXPECT_EQ(find(Platform::MacOS), Best);

  setenv("DEVELOPER_DIR", expand("$DIR/Old.app").c_str(), 1);
  EXPECT_EQ(find(Platform::MacOS), "");
  Best = inXcode("Old.app", "MacOSX");
  EXPECT_EQ(find(Platform::MacOS), Best);

  setenv("SDKROOT", Dir.path(install("MacOSX13.sdk")).string().c_str(), 1);
  EXPECT_EQ(find(Platform::MacOS), "MacOSX13.sdk");
  EXPECT_EQ(find(Platform::MacOS, false, Dir.path("Own.sdk")), "Own.sdk");
}

TEST_F(Sdk, ChoosesByPlatformAndVersion) {
  std::string Old = inXcode("Applications/Xcode.app", "MacOSX", "9.3");
  std::string New = inXcode("Applications/Xcode.app", "MacOSX", "14.2");
  std::string Device = inXcode("Applications/Xcode.app", "iPhoneOS");
  std::string Simulator = inXcode("Applications/Xcode.app", "iPhoneSimulator");
  EXPECT_EQ(find(Platform::Unknown), New);
  EXPECT_EQ(find(Platform::IOS, true), Simulator);
  setenv("SDKROOT", "macosx9.3", 1);
  EXPECT_EQ(find(Platform::MacOS), Old);
  EXPECT_EQ(find(Platform::IOS), Device);
  setenv("SDKROOT", "iphoneos", 1);
  EXPECT_EQ(find(Platform::Unknown), Device);
}

} // namespace
} // namespace catscan
