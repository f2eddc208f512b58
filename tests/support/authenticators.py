"""Passkeys and authenticator apps, for a browser and for a client without one."""

import json
import re
import secrets
import time
from base64 import b32decode
from hashlib import sha256

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.mfa.webauthn.internal.auth import WebAuthn
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.twofactor import totp
from fido2 import webauthn
from fido2.cose import ES256
from fido2.utils import websafe_encode

FLAG = webauthn.AuthenticatorData.FLAG


def by_name(url):
    """WebAuthn takes no IP address for a host."""
    return url.replace("127.0.0.1", "localhost")


def plug_in_an_authenticator(page):
    """Chromium's virtual one, which agrees to everything. Gives a function that lists its keys."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    abilities = ("hasResidentKey", "hasUserVerification", "isUserVerified")
    options = {"protocol": "ctap2", "transport": "internal"} | dict.fromkeys(abilities, True)
    added = devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})
    return lambda: devtools.send("WebAuthn.getCredentials", added)["credentials"]


def options_in(page):
    return json.loads(re.search(r'id="passkey-options"[^>]*>([^<]+)', page.text)[1])


class Passkey:
    """What a device does for http://localhost, with a real key."""

    def __init__(self):
        self.key, self.id = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)

    def create(self, options):
        self.user = options["publicKey"]["user"]["id"]
        public = ES256.from_cryptography_key(self.key.public_key())
        attested = webauthn.AttestedCredentialData.create(bytes(16), self.id, public)
        data = self._data(FLAG.UP | FLAG.UV | FLAG.AT, attested)
        return self._answer(
            clientDataJSON=self._client("create", options),
            attestationObject=webauthn.AttestationObject.create("none", data, {}),
        )

    def get(self, options, verified=True):
        client, data = self._client("get", options), self._data(FLAG.UP | FLAG.UV * verified)
        signature = self.key.sign(data + client.hash, ec.ECDSA(hashes.SHA256()))
        return self._answer(clientDataJSON=client, authenticatorData=data, signature=signature)

    def _data(self, flags, attested=b""):
        return webauthn.AuthenticatorData.create(sha256(b"localhost").digest(), flags, 0, attested)

    def _client(self, verb, options):
        challenge = options["publicKey"]["challenge"]
        return webauthn.CollectedClientData.create(
            f"webauthn.{verb}", challenge, "http://localhost"
        )

    def _answer(self, **parts):
        response = {name: websafe_encode(part) for name, part in parts.items()}
        ids = dict.fromkeys(["id", "rawId"], websafe_encode(self.id))
        return json.dumps(
            ids | {"type": "public-key", "response": response | {"userHandle": self.user}}
        )


def give_a_passkey(player, name=""):
    """Gives its row. The player gets recovery codes as well."""
    made = Passkey().create({"publicKey": {"challenge": "AAAA", "user": {"id": ""}}})
    RecoveryCodes.activate(player)
    return WebAuthn.add(player, name, json.loads(made)).instance


def give_an_app(player):
    """Gives its key. The player gets recovery codes as well."""
    RecoveryCodes.activate(player)
    TOTP.activate(player, key := generate_totp_secret())
    return key


def key_in(page):
    return re.search(r'id="app-key"[^>]*>(\w+)', page.text)[1]


def code_of(key):
    """As an app would make it, by another library than the site's."""
    return totp.TOTP(b32decode(key), 6, hashes.SHA1(), 30).generate(time.time()).decode()
