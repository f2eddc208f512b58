from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "Players and guests"  # In the admin, allauth is "Accounts" already.

    def ready(self) -> None:
        from accounts.visitors import welcome

        # The one point that allauth's sign-in and the admin's have in common.
        user_logged_in.connect(welcome)
