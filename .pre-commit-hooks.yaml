# A conflict spans files, so the hook checks the whole project, with a catscan that is on the PATH.
- id: catscan
  name: catscan
  description: Reports the Objective-C category conflicts that a commit introduces.
  entry: catscan --diff-base=HEAD
  args: [.]
  language: system
  pass_filenames: false
  require_serial: true
  files: '\.(h|m|mm|pch|pbxproj|xcconfig|a|lock|resolved)$|(^|/)(Package\.swift|CMakeLists\.txt|package-lock\.json|pnpm-lock\.yaml|\.catscan\.yaml)$'
