"""The C API as data: types, parameters, operations, and their prototypes."""
