"""What a served contest does by itself: it checks uploads, plays, and calls the final."""
