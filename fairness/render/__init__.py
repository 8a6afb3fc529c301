"""From an audit to a document, with every sentence, table and figure."""
