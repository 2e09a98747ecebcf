# Copy into .gitlab-ci.yml, and set CATSCAN_ARCHIVE to the address of a release's Linux archive.
catscan:
  stage: test
  image: buildpack-deps:scm
  variables:
    CATSCAN_INPUTS: .
    GIT_DEPTH: 0
    CATSCAN_CACHE_DIR: $CI_PROJECT_DIR/.catscan/facts
  cache:
    key: catscan
    paths: [.catscan/facts]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - mkdir -p .catscan/program
    - curl -fsSL "$CATSCAN_ARCHIVE" | tar -xz -C .catscan/program --strip-components=1
    # GitLab compares this with the default branch's report itself, so it lists every finding.
    - .catscan/program/bin/catscan $CATSCAN_INPUTS --format=gitlab -o gl-code-quality-report.json --quiet || [ $? -eq 1 ]
    # Only what the merge request introduced fails the job.
    - |
      if [ -n "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}" ]; then
        .catscan/program/bin/catscan $CATSCAN_INPUTS \
          --diff-base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      fi
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
