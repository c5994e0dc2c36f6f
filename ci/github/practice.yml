# For practice on a public course. Students can read its solvers, so this is no basis for a grade.
name: Practice
on: [push]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/grader@main # where you keep the grader
        with:
          path: answers.txt
          assignment: tutorial
          variant: "7"
          feedback: hints
          fail-under: "80"
          out: ${{ runner.temp }}/feedback
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: feedback
          path: ${{ runner.temp }}/feedback
