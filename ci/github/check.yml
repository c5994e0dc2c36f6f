# For a student's repository. It checks that the answers can be read, and needs no course and no key.
name: Check answers
on: [push]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/grader@main # where you keep the grader
        with:
          command: check
          path: answers.txt
