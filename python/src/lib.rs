//! gnomon as a Python module.
