name: skillcensus
description: Check Agent Skills in a folder, in a built site or on a live site, or audit installed ones, and show each finding on its line.

inputs:
  skills:
    description: One skill's folder, or a folder of them. Give this, or `dir` or `target` or both.
  dir:
    description: The folder of a built site.
  target:
    description: A live site, such as example.org. With `dir`, where that folder will be deployed.
  audit:
    description: A project's folder, such as `.`, whose installed skills to hold against its skills-lock.json. Give it alone.
  webhook:
    description: With `audit`, an incoming webhook of Slack or a compatible chat, to which a failing audit is posted.
  fail-on:
    description: The least severity that fails the step, `error` or `warning`. An audit fails on all that is not as locked.
    default: error
  ignore:
    description: Finding codes to leave out, or with `audit` the names of skills, separated by commas or white space.
  exclude:
    description: With `skills`, what to leave out, one pattern a line, as for `--exclude`.
  include:
    description: With `skills`, what to take though it would be left out, one pattern a line, as for `--include`.
  sarif-file:
    description: Where to write the findings as SARIF.
    default: skillcensus.sarif
  upload:
    description: "Whether to upload that file to code scanning. The job then needs `security-events: write`, and in a private repository `actions: read`."
    default: "false"
  category:
    description: Tells uploads apart, if one workflow uses this action more than once.
    default: skillcensus

runs:
  using: composite
  steps:
    - name: Find the version
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* src verify crawler -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/skillcensus
        key: skillcensus-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - name: Build the light binary
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --no-default-features --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/skillcensus"
    # Saved now, because `actions/cache` by itself saves only after a job that passes.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/skillcensus
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check
      id: check
      shell: bash
      # Inputs reach the script as variables, so that none is ever read as shell code.
      env:
        BINARY: ${{ runner.temp }}/skillcensus/bin/skillcensus
        SKILLS: ${{ inputs.skills }}
        DIR: ${{ inputs.dir }}
        TARGET: ${{ inputs.target }}
        AUDIT: ${{ inputs.audit }}
        WEBHOOK: ${{ inputs.webhook }}
        FAIL_ON: ${{ inputs.fail-on }}
        IGNORE: ${{ inputs.ignore }}
        EXCLUDE: ${{ inputs.exclude }}
        INCLUDE: ${{ inputs.include }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: '"$GITHUB_ACTION_PATH/.ci/action"'
    - if: ${{ !cancelled() && inputs.upload == 'true' && steps.check.outputs.has-sarif == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.sarif-file }}
        category: ${{ inputs.category }}
