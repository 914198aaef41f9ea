"""The columns of CoNLL-2012 and SemEval-2010, which the reference scorer reads."""
