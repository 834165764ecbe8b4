"""Prints the IR as C89, in the vocabulary of eccgen_word.h and of a back end's runtime header."""
