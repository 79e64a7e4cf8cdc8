"""The release number, apart from the package, which imports the modules that need it."""

__version__ = "0.2.0"
