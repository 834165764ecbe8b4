"""The registry of back ends."""

from eccgen.backends import adx, ifma, portable

# From the fastest to the slowest. Each kernel runs on the first that offers it, and that the CPU can run.
CPU_BACKENDS = (ifma.BACKEND, adx.BACKEND)
PORTABLE_BACKENDS = (portable.BACKEND64, portable.BACKEND32)
BACKENDS = {backend.name: backend for backend in (*CPU_BACKENDS, *PORTABLE_BACKENDS)}
