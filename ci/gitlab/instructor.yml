# For a private repository that holds the course, with the class in class/ and the downloads in submissions/.
grade:
  image: python:3.12
  variables:
    GRADER_SOURCE: git+https://example.org/your-org/grader.git # where you keep the grader
  before_script:
    - pip install --quiet "$GRADER_SOURCE"
    - if [ -f requirements.txt ]; then pip install --quiet --requirement requirements.txt; fi
  script:
    - grader verify --course .
    - grader grade --course . --class class submissions --junit junit.xml
  artifacts:
    when: always
    access: developer
    paths: [class]
    reports:
      junit: junit.xml
