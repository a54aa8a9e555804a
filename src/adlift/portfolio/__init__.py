"""G-estimation of what each impression of a portfolio does. docs/method.md has the equations."""
