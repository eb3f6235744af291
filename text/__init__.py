"""Codes and figures in, whole sentences out. The first part of a code names its module here."""
