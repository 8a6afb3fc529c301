"""The Data page: which table, which columns, which model, and where every row went."""
