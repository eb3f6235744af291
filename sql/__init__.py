"""The store: migrations, named queries, and the code that opens and runs them."""
