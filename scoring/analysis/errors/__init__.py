"""Why an answer loses points: Kummerfeld and Klein's (2013) kinds of error, on the scorer's own matching."""
