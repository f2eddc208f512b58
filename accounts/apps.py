from django.apps import AppConfig, apps
from django.contrib.admin import apps as admin
from django.contrib.auth.signals import user_logged_in
from django.db.models import CharField
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    default = True
    name = "accounts"
    verbose_name = _("People")

    def ready(self) -> None:
        from accounts.admin_site import PEOPLE
        from accounts.visitors import welcome
        from plumbing.lookups import IContains

        CharField.register_lookup(IContains)
        user_logged_in.connect(welcome)
        for label in PEOPLE:  # For the admin's breadcrumbs and its lists of permissions.
            apps.get_app_config(label).verbose_name = self.verbose_name


class AdminConfig(admin.AdminConfig):
    default = False
    default_site = "accounts.admin_site.AdminSite"
