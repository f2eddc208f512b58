from django.apps import AppConfig
from django.contrib.admin import apps as admin
from django.contrib.auth.signals import user_logged_in
from django.db.models import CharField
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    default = True
    name = "accounts"
    verbose_name = _("Players and guests")  # In the admin, allauth is "Accounts" already.

    def ready(self) -> None:
        from accounts.lookups import IContains
        from accounts.visitors import welcome

        CharField.register_lookup(IContains)
        # The one point that allauth's sign-in and the admin's have in common.
        user_logged_in.connect(welcome)


class AdminConfig(admin.AdminConfig):
    default = False
    default_site = "accounts.admin_site.AdminSite"
