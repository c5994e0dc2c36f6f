# For a student's repository. It checks that the answers can be read, and needs no course and no key.
check:
  image: python:3.12
  variables:
    GRADER_SOURCE: git+https://example.org/your-org/grader.git # where you keep the grader
  before_script:
    - pip install --quiet "$GRADER_SOURCE"
  script:
    - grader check answers.txt
