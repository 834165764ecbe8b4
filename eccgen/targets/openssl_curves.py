"""The prime curves that OpenSSL has and eccgen does not ship."""

from typing import NamedTuple


class OpenSSLCurve(NamedTuple):
    name: str
    oid: str


# By `compute_fingerprint`. Where OpenSSL has two names for one curve, this is the first that it lists.
UNSHIPPED_CURVES = {
    "3c916096e48853a5923bf6b70bb4a866": OpenSSLCurve("secp112r1", "1.3.132.0.6"),
    "ba1288eb7a7950d4b7076192d7d6e561": OpenSSLCurve("secp112r2", "1.3.132.0.7"),
    "91f9204ae09c5959a069219d0a8a7292": OpenSSLCurve("secp128r1", "1.3.132.0.28"),
    "35c4bfb442bc5fe08bb97d84e8a3d365": OpenSSLCurve("secp128r2", "1.3.132.0.29"),
    "a5ac39dd6b725dd59601e40cfaaea311": OpenSSLCurve("secp160k1", "1.3.132.0.9"),
    "0300f00a24c053f9a6874b19eea2c5ab": OpenSSLCurve("secp160r1", "1.3.132.0.8"),
    "fff9f2cd561e50c4959450040f58c9a9": OpenSSLCurve("secp160r2", "1.3.132.0.30"),
    "b894db3ecd3154308ee4cabb3178f5c3": OpenSSLCurve("secp192k1", "1.3.132.0.31"),
    "555ddbba357c51bf9ca550bbb43cac02": OpenSSLCurve("secp224k1", "1.3.132.0.32"),
    "34dd17fe57065a469bc3f32d78988f19": OpenSSLCurve("prime192v2", "1.2.840.10045.3.1.2"),
    "6b442c00f1ad51239f880de01d6846c1": OpenSSLCurve("prime192v3", "1.2.840.10045.3.1.3"),
    "7506451dab2d59669f3eec356ffee0f7": OpenSSLCurve("prime239v1", "1.2.840.10045.3.1.4"),
    "a0fea79da2ef59059897b63d85080fae": OpenSSLCurve("prime239v2", "1.2.840.10045.3.1.5"),
    "794c6416eaa751bda864ed5f8c4e57e6": OpenSSLCurve("prime239v3", "1.2.840.10045.3.1.6"),
    "ff2400ec8f7b517b8a8b09a6df82137f": OpenSSLCurve("wap-wsg-idm-ecid-wtls8", "2.23.43.1.4.8"),
    "e18b03c9f8d7595988a1792d00c9bfd3": OpenSSLCurve("wap-wsg-idm-ecid-wtls9", "2.23.43.1.4.9"),
    "84017735b0325f7e9f90106b5185b985": OpenSSLCurve("brainpoolP160r1", "1.3.36.3.3.2.8.1.1.1"),
    "d839c2527c31525ea708996b3c7427a8": OpenSSLCurve("brainpoolP160t1", "1.3.36.3.3.2.8.1.1.2"),
}
