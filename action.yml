name: grader
description: Check or grade answer files, or verify a course, with annotations and a job summary.

inputs:
  command:
    description: check, grade or verify.
    default: grade
  path:
    description: The answer file, or for grade a folder or zip. Leave empty with class to regrade.
    default: ""
  course:
    description: The folder of a private course, whose requirements.txt is installed. Never point this at files that a student can change.
    default: ""
  class:
    description: A class folder made by grader issue.
    default: ""
  assignment:
    description: Pins the assignment, whatever the file's header says.
    default: ""
  variant:
    description: Pins the variant, whatever the file's header says.
    default: ""
  feedback:
    description: marks, hints or solutions.
    default: ""
  fail-under:
    description: Fail below this percentage of the automatically marked points.
    default: ""
  junit:
    description: Where to write JUnit XML.
    default: ""
  out:
    description: Where to write the reports.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install the grader
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps Python from importing anything from the repository being graded.
      run: |
        if [ ! -x "$RUNNER_TEMP/grader/bin/grader" ]; then
          "$PYTHON" -I -m venv "$RUNNER_TEMP/grader"
          "$RUNNER_TEMP/grader/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        fi
    - name: Install what the course needs
      shell: bash
      env:
        COURSE: ${{ inputs.course }}
      # Only a course that is named is trusted: a requirements.txt elsewhere may be a student's.
      run: |
        if [ -n "$COURSE" ] && [ -f "$COURSE/requirements.txt" ]; then
          cd -- "$COURSE"
          "$RUNNER_TEMP/grader/bin/python" -I -m pip install --quiet --requirement requirements.txt
        fi
    - name: Run the grader
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        TARGET: ${{ inputs.path }}
        COURSE: ${{ inputs.course }}
        CLASS: ${{ inputs.class }}
        ASSIGNMENT: ${{ inputs.assignment }}
        VARIANT: ${{ inputs.variant }}
        FEEDBACK: ${{ inputs.feedback }}
        FAIL_UNDER: ${{ inputs.fail-under }}
        JUNIT: ${{ inputs.junit }}
        OUT: ${{ inputs.out }}
      run: |
        "$RUNNER_TEMP/grader/bin/grader" "$COMMAND" \
          ${COURSE:+"--course=$COURSE"} ${CLASS:+"--class=$CLASS"} \
          ${ASSIGNMENT:+"--assignment=$ASSIGNMENT"} ${VARIANT:+"--variant=$VARIANT"} \
          ${FEEDBACK:+"--feedback=$FEEDBACK"} ${FAIL_UNDER:+"--fail-under=$FAIL_UNDER"} \
          ${JUNIT:+"--junit=$JUNIT"} ${OUT:+"--out=$OUT"} -- ${TARGET:+"$TARGET"}
