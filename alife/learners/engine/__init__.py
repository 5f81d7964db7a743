"""Run the learners: find their classes, and keep their organisms' moves and memory."""
