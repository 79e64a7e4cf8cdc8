"""Results as text, JSON and HTML.

For a result X, `print_X` prints it as text and `X_json` returns it as JSON, of the type `XJson`.
"""
