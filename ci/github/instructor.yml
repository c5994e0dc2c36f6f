# For a private repository that holds the course, with the class in class/ and the downloads in submissions/.
name: Verify and grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/grader@main # where you keep the grader
        with:
          command: verify
          course: .
      - uses: your-org/grader@main
        with:
          course: .
          class: class
          path: submissions
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: class
          path: class
