# For practice on a public course. Students can read its solvers, so this is no basis for a grade.
practice:
  image: python:3.12
  variables:
    GRADER_SOURCE: git+https://example.org/your-org/grader.git # where you keep the grader
  before_script:
    - pip install --quiet "$GRADER_SOURCE"
  script:
    - grader grade answers.txt --assignment tutorial --variant 7 --feedback hints --fail-under 80 --out feedback --junit junit.xml
  artifacts:
    when: always
    paths: [feedback]
    reports:
      junit: junit.xml
