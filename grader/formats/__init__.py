"""What other systems read: CI services, gradebooks, autograders and quizzes."""
