"""The registry of targets. Each is a choice of `--target`."""

from eccgen.targets import c, engine, gost_engine, nacl, nss, openssl, provider

_REGISTERED = (
    c.TARGET,
    nacl.TARGET,
    provider.TARGET,
    engine.TARGET,
    openssl.TARGET,
    nss.TARGET,
    gost_engine.TARGET,
)
TARGETS = {target.name: target for target in _REGISTERED}
HOSTS = {target.name: target.host for target in _REGISTERED if target.host}
