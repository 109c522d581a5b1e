"""Many questions at once, and grading their answers."""
