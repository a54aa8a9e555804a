"""`adlift init`: guesses from the columns of some files what they hold."""
