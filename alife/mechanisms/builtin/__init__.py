"""Define the built-in mechanisms, one to a module. They use only the public protocol."""
