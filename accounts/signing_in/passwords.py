from django.contrib.auth import hashers


class Argon2(hashers.Argon2PasswordHasher):
    """Argon2id in 19 MiB on one core. Django's 100 MiB on eight would starve a small server."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1
