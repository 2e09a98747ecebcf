# shellcheck shell=bash
# Defines the folders that the manual's commands assume. Each function makes one, and enters it.
inputs=$MANUAL_ROOT/test/lit/docs/Inputs
top=$PWD

# examples/people, with its build.txt.
people() { cp -R "$MANUAL_ROOT/examples/people" "$top" && cd "$top/people" || return; }

# The same sources in App/, with an Xcode project, a workspace and a CMakeLists.txt.
app() {
  mkdir -p "$top/app/App" && cd "$top/app" && cp -R "$inputs"/app/. . &&
    cp "$MANUAL_ROOT"/examples/people/*.[hm] App
}

# catscan's checkout, with the build under test as build/. Scripts that write into it write here.
checkout() {
  mkdir -p "$top/catscan/lib/System" && cd "$top/catscan" &&
    cp -R "$MANUAL_ROOT"/{scripts,packaging,examples} . &&
    ln -s "$MANUAL_ROOT/test" test && ln -s "$MANUAL_BUILD" build
}

# Plans the app's build as Xcode would: DerivedData in dd/, build.log and fragments/.
plan() { python3 "$MANUAL_ROOT/test/lit/xcode/Inputs/xcodebuild.py" "$MANUAL_ROOT/test/sdk"; }

# A new user, with an empty home folder.
new_user() {
  export HOME=$top/home GIT_CONFIG_NOSYSTEM=1
  mkdir "$HOME" && git config --global user.name test && git config --global user.email test@example.com
}

# Passes if standard input has the example's two findings and no other.
finds_both() { FileCheck "$inputs/findings.txt" --implicit-check-not=warning: --implicit-check-not=error:; }
