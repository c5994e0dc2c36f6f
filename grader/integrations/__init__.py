"""What other systems read: CI services, gradebooks, autograders, quizzes and mail."""
